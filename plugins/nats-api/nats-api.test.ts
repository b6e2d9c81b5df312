import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { BusEvent, BusReply } from '@drover/contracts/ingress'
import { Redis } from 'ioredis'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { check } from '../../test/chaos/invariants.ts'
import type { Api } from '../../test/fixture/api.ts'
import { obey, play } from '../../test/fixture/model.ts'
import { NatsClient } from '../../test/fixture/nats.ts'
import { Process, until } from '../../test/fixture/processes.ts'
import { MAIN, type Stack, startStack, TEST_TOOLS } from '../../test/fixture/stack.ts'

let stack: Stack
let api: Api
let bus: NatsClient

beforeAll(async () => {
  const careful = {
    id: 'careful',
    name: 'drover-harness/agent',
    config: { tools: { ask: ['effect'] } },
  }
  stack = await startStack({ patch: [TEST_TOOLS, { insert: [careful] }] })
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

const node = (...args: string[]) =>
  new Process(process.execPath, args, { cwd: stack.dir, env: stack.env })
const example = (file: string, ...args: string[]) =>
  node(join(import.meta.dirname, '../../examples', file), ...args)
const stream = (subject: string) => bus.read('DROVER_EVENTS', `drover.events.${subject}`)

async function expectStreamToMatch(...sessions: string[]) {
  const logs = new Map(
    await Promise.all(
      sessions.map(async (session) => [session, await api.events(session)] as const),
    ),
  )
  const violations = async () => {
    const events = await Promise.all(
      sessions.map((session) => stream(`default.${session}.>`).catch(() => [])),
    )
    return check({
      logs,
      stream: events.flat(),
      accepted: [],
      effects: [],
      unsafe: [],
      minimum: { turns: sessions.length, effects: 0 },
    })
  }
  await expect.poll(violations).toEqual([])
}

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
    await bus.request({ id: 'yes', approval: asked.data.id, decision: 'allow' }, 'default.approval')
    expect(await bus.reply('yes', 'accepted')).toMatchObject({ session })
    expect((await bus.reply('ask', 'finished')).text).toBe('approved')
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

describe('the event stream', () => {
  async function restartNats(meanwhile: (dir: string) => unknown) {
    const { nats } = stack.servers
    const { spawnargs } = nats.process.child
    await nats.stop()
    await meanwhile(spawnargs[spawnargs.indexOf('-sd') + 1]!)
    await nats.start()
  }

  test('is refilled by `drover replay`', async () => {
    const { session } = await api.run('Replay me')
    await expectStreamToMatch(session)
    await (await bus.manager()).streams.purge('DROVER_EVENTS')
    const replay = node(MAIN, 'replay', '--session', session)
    expect(await replay.exited, replay.output).toBe(0)
    expect(await stream(`default.${session}.>`)).toEqual(await api.events(session))
    expect(await stream('acme.>')).toEqual([])
  })

  test('is refilled by itself when it is wiped, and the usage report counts nothing twice', async () => {
    const turnsIn = ({ output }: Process) =>
      JSON.parse(output.match(/^\{.*\}$/gm)?.at(-1) ?? '{}').report?.turns
    const publish = (id: string) =>
      bus
        .request({ id, content: id }, 'report')
        .then(() => bus.reply(id, 'finished', { tenant: 'report' }))
    let report = example('usage-report/report.ts', 'usage.json')
    const { session } = await api.run('Before')
    await publish('one')
    await report.until('one turn', () => turnsIn(report) === 1)
    await report.kill()

    const running = await api.start(play(['effect', { text: 'wiped', gate: 'wiped' }]))
    await api.event(running.session, 'tool/start')
    await restartNats(() => stack.servers.nats.wipe())
    stack.open('wiped')
    expect((await api.outcome(running.id)).text).toBe('wiped')
    await expectStreamToMatch(session, running.session)

    await publish('two')
    report = example('usage-report/report.ts', 'usage.json')
    await report.until('two turns', () => turnsIn(report) > 1)
    expect(report.output).toContain('"report":{"turns":2,"inputTokens":20,"outputTokens":10}')
    await report.kill()
  })

  test('gets back the events that it acknowledged and then lost', async () => {
    const { session } = await api.run('Kept')
    await expectStreamToMatch(session)
    const backup = join(stack.dir, 'backup')
    await restartNats((dir) => cpSync(dir, backup, { recursive: true }))
    await until('a second turn', () => api.run('Lost', { id: 'lost', session }).catch(() => false))
    await expectStreamToMatch(session)
    await restartNats((dir) => {
      stack.servers.nats.wipe()
      cpSync(backup, dir, { recursive: true })
    })
    await expectStreamToMatch(session)
  })
})

test('the example publisher prints the answer', async () => {
  const publisher = example('publisher/publish.ts', 'Hello there')
  expect(await publisher.exited, publisher.output).toBe(0)
  await expect.poll(() => publisher.output).toContain('You said: Hello there')
})

describe('an SSE client', () => {
  const textOf = (items: any[]) =>
    items.flatMap(({ type, data }) => (type === 'agent/assistant-stream' ? data.text : [])).join('')
  const shows = (items: any[], text: string) => expect.poll(() => textOf(items)).toBe(text)
  const ends = (items: any[]) =>
    until('the end', () => items.some(({ type }) => type === 'turn/end'))

  /** A reply that the test writes, a piece at a time. */
  async function dictate() {
    const asked = Promise.withResolvers<any>()
    stack.model.script = ({ response }) =>
      void asked.resolve(response.writeHead(200, { 'content-type': 'text/event-stream' }))
    const { session } = await api.start('Dictate')
    const response = await asked.promise
    const say = (content: string, finish_reason?: string) =>
      response.write(
        `data: ${JSON.stringify({ choices: [{ delta: { content }, finish_reason }] })}\n\n`,
      )
    return {
      session,
      response,
      say,
      finish: () => say('', 'stop') && response.end('data: [DONE]\n\n'),
    }
  }

  test('that joins in mid-reply gets the text so far, even after a flush of Redis', async () => {
    const redis = new Redis(stack.servers.redis.url)
    const { session, say, finish } = await dictate()
    say('One ')
    const first = await api.follow(session)
    await shows(first.items, 'One ')
    await until('the text to be saved', () =>
      redis.keys('drover:text:*').then((keys) => keys.length),
    )
    const resumed = await api.follow(session, {
      'last-event-id': first.items.findLast(({ id }) => id).id,
    })
    await shows(resumed.items, 'One ')
    await redis.flushall()
    const late = await api.follow(session)
    say('two')
    for (const { items } of [first, resumed, late]) await shows(items, 'One two')
    finish()
    await ends(late.items)
    expect(late.items.map(({ type }) => type).join(' ')).toMatch(
      /header (agent\/assistant-stream )+assistant\/message step\/end run\S+ turn\/end$/,
    )
    await expect.poll(() => redis.keys('drover:text:*')).toEqual([])
    for (const client of [first, resumed, late]) client.close()
    redis.disconnect()
  })

  test("sees a failed attempt between its text and the retry's", async () => {
    const { session, say, response } = await dictate()
    const { items, close } = await api.follow(session)
    say('Void')
    await shows(items, 'Void')
    const more = Promise.withResolvers()
    stack.model.script = () => ({ text: 'Kept', hold: more.promise })
    response.destroy()
    await shows(items, 'VoidKept')
    more.resolve(undefined)
    await ends(items)
    const failed = items.findIndex(({ type }) => type === 'assistant/attempt')
    expect([textOf(items.slice(0, failed)), textOf(items.slice(failed))]).toEqual(['Void', 'Kept'])
    close()
  })

  test('that reads nothing holds up nobody, and misses nothing', async () => {
    const { session } = await api.run('Start')
    const slow = await api.fetch('GET', `/v1/sessions/${session}/events`, undefined, {
      accept: 'text/event-stream',
    })
    const quick = await api.follow(session)
    // Far more than the sockets and the API together keep for one client. An inject starts no turn.
    for (let count = 0; count < 20; count++)
      await api.ok('POST', `/v1/sessions/${session}/messages`, {
        content: 'x'.repeat(600_000),
        mode: 'inject',
      })
    const { head } = await api.ok('GET', `/v1/sessions/${session}`)
    await until('the quick client', () => quick.items.at(-1)?.seq === head)
    quick.close()
    const chunks: string[] = []
    for await (const chunk of slow.body!.pipeThrough(new TextDecoderStream())) {
      if (
        chunks
          .slice(chunks.push(chunk) - 2)
          .join('')
          .includes(`id: ${head}\n`)
      )
        break
    }
    expect(chunks.join('').match(/(?<=^id: )\d+/gm)).toEqual(
      Array.from({ length: head }, (_, index) => `${index + 1}`),
    )
  })
})
