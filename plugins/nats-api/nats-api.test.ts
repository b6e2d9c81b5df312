import { BusEvent, BusReply } from '@drover/contracts/ingress'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import type { Api } from '../../test/fixture/api.ts'
import { obey, play } from '../../test/fixture/model.ts'
import { NatsClient } from '../../test/fixture/nats.ts'
import { until } from '../../test/fixture/processes.ts'
import { CAREFUL_AGENT, type Stack, startStack, TEST_TOOLS } from '../../test/fixture/stack.ts'

let stack: Stack
let api: Api
let bus: NatsClient

beforeAll(async () => {
  stack = await startStack({ patch: [TEST_TOOLS, CAREFUL_AGENT] })
  api = stack.api
  bus = await NatsClient.connect(stack.servers.nats.url)
})
afterEach(() => {
  stack.model.script = obey
})
afterAll(async () => {
  await bus?.nc.close()
  await stack?.stop()
})

const stream = (subject: string) => bus.read('DROVER_EVENTS', `drover.events.${subject}`)

describe('a request on the bus', () => {
  test('is accepted and then finished, and a repeat starts nothing', async () => {
    const request = { id: 'first', content: 'Hello' }
    await bus.request(request)
    const finished = await bus.reply('first', 'finished')
    expect(finished).toEqual(await api.ok('GET', '/v1/runs/first'))
    const replies = await bus.replies('first')
    expect(replies.map((reply) => BusReply.parse(reply))[0]).toMatchObject({
      status: 'accepted',
      session: finished.session,
    })
    await bus.request(request)
    await bus.reply('first', 'finished', {
      count: replies.filter(({ status }) => status === 'finished').length + 1,
    })
    expect(await api.events(finished.session, 'inbox/added')).toHaveLength(1)
    await bus.request({ ...request, content: 'Changed' })
    expect((await bus.reply('first', 'rejected')).error.code).toBe('IDEMPOTENCY_CONFLICT')
  })

  test('is not swallowed for the Nats-Msg-Id that another tenant has used', async () => {
    const jetStream = (await bus.manager()).jetstream()
    const publish = (tenant: string) =>
      jetStream.publish(`drover.requests.${tenant}`, '{"id":"same"}', { msgID: 'same' })
    await publish('one')
    await until('the repeat to be stored', async () => !(await publish('two')).duplicate)
    await bus.reply('same', 'rejected', { tenant: 'two' })
  })

  test("belongs to its subject's tenant", async () => {
    await bus.request(`\uFEFF${JSON.stringify({ id: 'first', content: 'Another' })}`, 'acme')
    expect((await bus.reply('first', 'finished', { tenant: 'acme' })).text).toBe(
      'You said: Another',
    )
  })

  test('gets the outcome of a run that began over HTTP, which otherwise has no replies', async () => {
    const request = { id: 'both', content: play(['effect', { text: 'both', gate: 'both' }]) }
    await api.start(request.content, { id: 'both' })
    await api.run('quiet', { id: 'quiet' })
    await bus.request(request)
    await bus.reply('both', 'accepted')
    stack.open('both')
    expect((await bus.reply('both', 'finished')).text).toBe('both')
    expect(await bus.replies('quiet')).toEqual([])
  })

  test('that is malformed is rejected with the reason, and blocks nothing', async () => {
    const cases: [body: unknown, to: string, id: string, reason: RegExp][] = [
      ['{"id":', 'bad0', '_invalid', /not JSON/],
      [Buffer.from([0x22, 0xff, 0x22]), 'bad1', '_invalid', /UTF-8/],
      ['null', 'bad2', '_invalid', /object/],
      [{ id: 'a.>', content: 'x' }, 'bad3', '_invalid', /^id:/],
      [{ id: 'a', content: ' ' }, 'bad4', 'a', /content: must not be empty/],
      [{ id: 'a', content: 'x', agent: 'nobody' }, 'bad5', 'a', /no agent "nobody"/],
      [{ id: 'a' }, 'bad6.constructor', 'a', /no request "constructor"/],
      [{ id: 'a', session: 'none' }, 'bad7.cancel', 'a', /no session "none"/],
      [{ id: 'a', approval: 'none', decision: 'allow' }, 'bad8.approval', 'a', /approval/],
      [
        `{"id":"a","content":"x","metadata":{"a":${'['.repeat(1e5)}${']'.repeat(1e5)}}}`,
        'bad9',
        'a',
        /nest/,
      ],
    ]
    for (const [body, to] of cases) await bus.request(body, to)
    await bus.request({ id: 'behind', content: 'NUL \0 and \ud800' })
    for (const [, to, id, reason] of cases)
      expect((await bus.reply(id, 'rejected', { tenant: to.split('.')[0] })).error.message).toMatch(
        reason,
      )
    expect((await bus.reply('behind', 'finished')).reason).toBe('completed')
    await until(
      'an empty queue',
      async () =>
        (await (await bus.manager()).streams.info('DROVER_REQUESTS')).state.messages === 0,
    )
  })

  test('can wait for an approval that comes over the bus too', async () => {
    await bus.request({
      id: 'ask',
      agent: 'careful',
      content: play(['effect', { text: 'approved' }]),
    })
    const { session } = await bus.reply('ask', 'waiting')
    const [asked] = await until('the event', async () => {
      const events = await stream(`default.${session}.approval.asked`)
      return events.length > 0 && events
    })
    const allow = { approval: asked.data.id, decision: 'allow' }
    await bus.request({ id: 'typo', ...allow, arguments: { text: 7 } }, 'default.approval')
    expect((await bus.reply('typo', 'rejected')).error.message).toMatch(/arguments.*text/)
    await bus.request({ id: 'yes', ...allow, arguments: { text: 'edited' } }, 'default.approval')
    expect(await bus.reply('yes', 'accepted')).toMatchObject({ session })
    await bus.reply('ask', 'finished')
    expect((await api.event(session, 'tool/result')).data.content).toBe('edited')
  })

  test('can add a message and cancel, each once however often it is sent', async () => {
    const message = { id: 'more', session: 'held', content: 'More' }
    await bus.request({
      id: 'held',
      session: 'held',
      content: play(['effect', { text: 'held', gate: 'never' }]),
    })
    await bus.request(message, 'default.message')
    await bus.request(message, 'default.message')
    await bus.request({ id: 'stop', session: 'held' }, 'default.cancel')
    expect((await bus.reply('held', 'finished')).reason).toBe('cancelled')
    await bus.reply('more', 'accepted', { count: 2 })
    expect(await api.events('held', 'inbox/added')).toHaveLength(2)
  })

  test('gets references for an outcome and an event that are too large for the bus', async () => {
    const text = 'é'.repeat(600_000)
    stack.model.script = () => text
    await bus.request({ id: 'large', content: 'Go on' })
    const { ref, session, ...reply } = await bus.reply('large', 'finished')
    expect([reply.text, (await api.ok('GET', ref)).text === text]).toEqual([undefined, true])
    const event = await until(
      'the event',
      async () => (await stream(`default.${session}.assistant.message`))[0],
    )
    expect(BusEvent.parse(event)).toEqual(event)
    expect((await api.ok('GET', event.ref)).items[0].data.text === text).toBe(true)
  })
})

test('the example publisher prints the answer', async () => {
  const publisher = stack.example('publisher/publish.ts', 'Hello there')
  expect(await publisher.exited, publisher.output).toBe(0)
  await expect.poll(() => publisher.output).toContain('You said: Hello there')
})
