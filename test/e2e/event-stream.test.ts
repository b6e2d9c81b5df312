import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { Redis } from 'ioredis'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { check } from '../chaos/invariants.ts'
import type { Api } from '../fixture/api.ts'
import { obey, play } from '../fixture/model.ts'
import { NatsClient } from '../fixture/nats.ts'
import { type Process, until } from '../fixture/processes.ts'
import { MAIN, type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

let stack: Stack
let api: Api
let bus: NatsClient

beforeAll(async () => {
  stack = await startStack({ patch: [TEST_TOOLS] })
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
    const replay = stack.node(MAIN, 'replay', '--session', session)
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
    let report = stack.example('usage-report/report.ts', 'usage.json')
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
    report = stack.example('usage-report/report.ts', 'usage.json')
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
      redis.keys('drover:{shared}:text:*').then((keys) => keys.length),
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
    await expect.poll(() => redis.keys('drover:{shared}:text:*')).toEqual([])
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

test('the loop is reminded of each long model call, when there are too many to check at once', async () => {
  const held = Promise.withResolvers()
  stack.model.script = () => ({ text: 'Slow', hold: held.promise })
  const runs = await Promise.all(Array.from({ length: 110 }, () => api.start('Think')))
  const reminders = new Map(runs.map(({ session }) => [session, 0]))
  const notices = bus.nc.subscribe('drover.rpc.*.agent-loop.>', {
    callback(_, message) {
      for (const [, , name, wake] of message.data.length > 0 ? message.json<any[]>() : [])
        if (name === 'notice' && wake.events.length === 0 && reminders.has(wake.session.id))
          reminders.set(wake.session.id, reminders.get(wake.session.id)! + 1)
    },
  })
  // The first round counts the sessions, and the later ones are split.
  await until('three reminders of each', () => Math.min(...reminders.values()) >= 3)
  notices.unsubscribe()
  held.resolve(undefined)
  for (const { id } of runs) expect((await api.outcome(id)).reason).toBe('completed')
})
