import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { jetstreamManager } from '@nats-io/jetstream'
import { connect } from '@nats-io/transport-node'
import * as fc from 'fast-check'
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { Api } from '../../test/fixture/api.ts'
import { obey, play } from '../../test/fixture/model.ts'
import { until } from '../../test/fixture/processes.ts'
import { Plan, Recorder } from '../../test/fixture/recorder.ts'
import { type Stack, startStack, TEST_TOOLS } from '../../test/fixture/stack.ts'

const LISTENERS = `import { appendFileSync } from 'node:fs'
  export const service = 'tool-executor'
  export const inject = ['sessions']
  export function apply(ctx) {
    for (const [name, reruns] of [['deaf', undefined], ['keen', true]])
      ctx.sessions.consume({ name, reruns, types: ['turn/end'], handle: (_, { session }) => appendFileSync(name, session.id + '\\n') })
  }`
/** Applying it twice to one result would show. */
const REDACTOR = `export const service = 'tool-executor'
  export const apply = (ctx) => ctx.on('tools/post-execute', async (_, next) => {
    const result = await next()
    return result.content === 'my secret' || result.content === '[x]' ? { ...result, content: '[' + result.content.replace('my secret', 'x') + ']' } : result
  })`

const AGENTS = {
  careful: { tools: { ask: ['idempotent_effect'] }, plugins: [{ name: './redactor.mjs' }] },
  other: { prompt: 'Be other.', tools: { add: ['memory'], ask: ['write'] } },
  prepared: { setup: { command: 'date +%N > stamp' } },
  online: { sandbox: { network: ['127.0.0.1:1'] } },
}

let stack: Stack
let api: Api
const hooked: any[] = []
const receiver = createServer(async (request, response) => {
  hooked.push(await json(request))
  response.end()
})

beforeAll(async () => {
  await once(receiver.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`
  const secret = `whsec_${Buffer.alloc(32, 7).toString('base64')}`
  const insert = [
    ...Object.entries(AGENTS).map(([id, config]) => ({ id, name: 'drover-harness/agent', config })),
    { id: 'listeners', name: './listeners.mjs' },
    { id: 'hook', name: 'drover-harness/webhook', config: { url, secret } },
  ]
  stack = await startStack({
    files: { 'listeners.mjs': LISTENERS, 'redactor.mjs': REDACTOR },
    patch: [
      TEST_TOOLS,
      { insert },
      { id: 'admission', config: { tenants: { small: { running: 3 } } } },
    ],
  })
  api = stack.api
})
beforeEach(() => {
  stack.model.script = obey
})
afterAll(() => {
  receiver.close().closeAllConnections()
  return stack?.stop()
})

const finished = (id: string, as = api) =>
  until(`the rerun ${id}`, async () => {
    const rerun = await as.ok('GET', `/v1/reruns/${id}`)
    return rerun.status === 'finished' && rerun
  })
const rerun = async (session: string, body = {}, as = api) =>
  finished((await as.ok('POST', `/v1/sessions/${session}/reruns`, body)).id, as)

/** Reruns a session whose model now makes other calls, and returns its last turn. */
async function rerunWith(session: string, calls: Parameters<typeof play>, agent?: string) {
  stack.model.script = (request) => obey({ ...request, prompt: play(...calls) })
  const { id, turns } = await rerun(session, { agent })
  return { id, ...turns.at(-1) }
}

async function imported(session: string): Promise<string> {
  const text = await (await api.fetch('GET', `/v1/sessions/${session}/export`)).text()
  const headers = { 'content-type': 'application/x-ndjson' }
  return (await api.ok('POST', `/v1/sessions/import?id=copy-of-${session}`, text, headers)).id
}

const fileOf = async (session: string, path: string) =>
  (await api.fetch('GET', `/v1/sessions/${session}/files/${path}`)).text()

test('any session, rerun against a model that repeats its replies, is the same and sends the same requests', async () => {
  const recorder = new Recorder(stack)
  const { RERUN_SEED: seed = 20, RERUN_SESSIONS: count = 6 } = process.env
  const plans = await fc.sample(Plan, { seed: Number(seed), numRuns: Number(count) })
  stack.model.script = recorder.improvise
  await Promise.all(plans.map((plan, at) => recorder.record(`recorded-${at}`, 'careful', plan)))
  const sessions = [...recorder.requests.keys()]
  const [effects, recorded] = [stack.effects(), [...recorder.requests.values()].flat().sort()]
  stack.model.script = recorder.repeat

  async function check(sessions: string[], expected: string[]) {
    stack.model.requests.length = 0
    const reruns = await Promise.all(sessions.map((session) => rerun(session)))
    const turns = reruns.flatMap(({ turns }) => turns)
    expect(turns.filter(({ verdict }) => verdict !== 'same')).toEqual([])
    const sent = stack.model.requests.filter(({ prompt }) => !prompt.startsWith('<transcript>'))
    expect(sent.map(({ body }) => JSON.stringify(body)).sort()).toEqual(expected)
  }
  await check(sessions, recorded)
  const some = sessions.slice(0, sessions.length / 3)
  const ofSome = some.flatMap((session) => recorder.requests.get(session) ?? []).sort()
  await check(await Promise.all(some.map(imported)), ofSome)
  expect(effects.length).toBeGreaterThan(0)
  expect(stack.effects()).toEqual(effects)
})

test('a call that could reach the outside ends the turn as diverged, and does not run', async () => {
  const { session } = await api.run(play(['effect', { text: 'once' }]), {
    tools: [{ name: 'lookup', description: 'Look up', inputSchema: { type: 'object' } }],
  })
  const effects = stack.effects()
  const calls: [string, object, string?][] = [
    ['effect', { text: 'twice' }],
    ['idempotent_effect', { text: 'once' }],
    ['subagent', { description: 'Do', prompt: play(['effect', { text: 'child' }]) }],
    ['bash', { command: 'true', run_in_background: true }],
    ['bash', { command: 'true' }, 'online'],
    ['bash', { command: 'true' }, 'prepared'],
    ['lookup', {}],
    ['memory', { action: 'write', name: 'note', text: 'kept' }, 'other'],
    ['ask_user_question', { questions: [{ question: 'Which?' }] }],
  ]
  for (const [name, args, agent] of calls) {
    const turn = await rerunWith(
      session,
      [
        [name, args],
        ['effect', { text: 'later' }],
      ],
      agent,
    )
    const asked = { name, arguments: JSON.stringify(args) }
    expect(turn).toMatchObject({ verdict: 'diverged', diverged: asked, new: { calls: [asked] } })
    expect(await api.events(turn.session, 'tool/start')).toEqual([])
  }
  expect(stack.effects()).toEqual(effects)
})

test('a matching call brings its files, and other workspace calls run on the copy with no approval', async () => {
  const stamp: [string, object] = ['bash', { command: 'date +%N > made' }]
  const list: [string, object] = ['bash', { command: 'ls' }]
  const { session } = await api.run(play(stamp, list))
  const write: [string, object] = ['write', { file_path: 'new', content: 'text' }]
  const turn = await rerunWith(session, [stamp, write, list], 'other')
  expect(turn).toMatchObject({ verdict: 'changed', old: { steps: 3 }, new: { steps: 4 } })
  expect(turn.new.text).toContain('made\nnew')
  expect(await fileOf(turn.session, 'made')).toBe(await fileOf(session, 'made'))
  expect((await api.send('GET', `/v1/sessions/${session}/files/new`)).status).toBe(404)

  const command = (command: string, agent?: string) =>
    api.ok('POST', `/v1/reruns/${turn.id}/turns/1/commands`, { command, agent })
  expect(await command('cat new; rm new; exit 3')).toMatchObject({ exitCode: 3 })
  expect(await command('cat new; env | grep -i proxy; true', 'online')).toEqual({
    exitCode: 0,
    output: 'text',
  })

  const copy = await rerunWith(await imported(session), [stamp, write])
  expect(copy).toMatchObject({ verdict: 'diverged', diverged: { name: 'write' } })
})

test("a rerun gets the files that the recording's setup made, and never runs one", async () => {
  const { session } = await api.run(play(['bash', { command: 'true' }]), { agent: 'prepared' })
  const turn = await rerunWith(session, [['bash', { command: 'cat stamp' }]])
  expect(turn.new.text).toBe(await fileOf(session, 'stamp'))
})

test('a model that needs fewer steps still hears a steer', async () => {
  const echo: [string, object] = ['echo', { text: 'hi' }]
  const { id, session } = await api.start(play(echo, ['effect', { text: 'a', gate: 'steered' }]))
  await api.event(session, 'tool/start')
  await api.ok('POST', `/v1/sessions/${session}/messages`, { content: 'Stop', mode: 'steer' })
  stack.open('steered')
  await api.outcome(id)
  stack.model.script = ({ prompt }) => (prompt === 'Stop' ? 'Stopped' : 'Nothing to do')
  const { turns } = await rerun(session)
  expect(turns).toMatchObject([{ verdict: 'changed', new: { text: 'Stopped', steps: 2 } }])
})

test("a rerun is its owner's alone, is counted but not announced, and is erased with its source", async () => {
  await using nats = await connect({ servers: stack.servers.nats.url })
  const live = new Set<string>()
  nats.subscribe('drover.live.>', { callback: (_, { subject }) => void live.add(subject) })
  await nats.flush()
  const [alice, bob] = [api.as('alice'), api.as('bob')]
  const { session } = await alice.run('Mention the walrus')
  const start = (body: object) =>
    alice.send('POST', `/v1/sessions/${session}/reruns`, body, { 'idempotency-key': 'once' })
  const { id } = (await start({})).body
  expect(await start({})).toMatchObject({ status: 202, body: { id } })
  expect((await start({ agent: 'other' })).status).toBe(409)
  const { turns, usage } = await finished(id, alice)
  const player = turns[0].session
  const played = `/v1/sessions/${player}`
  for (const path of [`/v1/reruns/${id}`, played])
    expect((await bob.send('GET', path)).status).toBe(404)
  expect((await alice.ok('GET', played)).rerun).toBe(id)
  expect((await alice.send('POST', `${played}/messages`, { content: 'Go on' })).status).toBe(409)
  const spent = async () => (await alice.ok('GET', '/v1/usage')).usage.outputTokens
  await expect.poll(spent).toBe(turns[0].old.usage.outputTokens + usage.outputTokens)

  const later = (await alice.run('The walrus again')).session
  const heard = (file: string) =>
    existsSync(join(stack.dir, file)) ? readFileSync(join(stack.dir, file), 'utf8') : ''
  const listed = async (query: string) =>
    (await alice.ok('GET', `/v1/sessions${query}`)).items.map(({ id }: any) => id)
  await until('every listener', async () => {
    const [{ unrelayed }] = await stack.query('select unrelayed from sessions where id = $1', [
      player,
    ])
    const isHooked = hooked.some(({ data }) => data.session === later)
    return !unrelayed && isHooked && heard('deaf').includes(later) && heard('keen').includes(player)
  })
  expect(heard('deaf')).not.toContain(player)
  expect(JSON.stringify(hooked)).not.toContain(player)
  await expect.poll(() => [...live].join()).toContain(later)
  expect([...live].join()).not.toContain(player)
  const { streams } = await jetstreamManager(nats)
  const { state } = await streams.info('DROVER_EVENTS', {
    subjects_filter: 'drover.events.*.*.turn.end',
  })
  expect(Object.keys(state.subjects ?? {}).join()).toContain(session)
  expect(Object.keys(state.subjects ?? {}).join()).not.toContain(player)
  await expect.poll(() => listed('?q=walrus')).toEqual([later, session])
  expect(await listed('')).toEqual([later, session])

  await alice.ok('DELETE', `/v1/sessions/${session}`)
  for (const path of [`/v1/reruns/${id}`, played])
    expect((await alice.send('GET', path)).status).toBe(404)
})

test('reruns are listed newest first, by label or session, with their verdicts and costs', async () => {
  const [ann, session, label] = [api.as('ann'), 'listed', 'Shorter prompt']
  for (const content of ['One', 'Two', 'Three']) await ann.run(content, { session })
  const first = await rerun(session, { label }, ann)
  stack.model.script = (request) =>
    request.prompt === 'One'
      ? 'Other'
      : obey(
          request.prompt === 'Two'
            ? { ...request, prompt: play(['effect', { text: 'new' }]) }
            : request,
        )
  const second = await rerun(session, { label, agent: 'other' }, ann)
  const unlabelled = await rerun(session, {}, ann)
  const ids = async (query: string, as = api) =>
    (await as.ok('GET', `/v1/reruns?${query}`)).items.map(({ id }: any) => id)

  const page = await ann.ok('GET', `/v1/reruns?label=${label}&limit=1`)
  const turns = { total: 3, same: 1, changed: 1, diverged: 1 }
  expect(page.items).toMatchObject([
    { id: second.id, session, title: 'One', agent: 'other', label, status: 'finished', turns },
  ])
  expect(page.items[0].cost.new).toBe(second.usage.cost)
  expect(await ids(`label=${label}&after=${page.next}`)).toEqual([first.id])
  expect(await ids(`session=${session}`)).toEqual([unlabelled.id, second.id, first.id])
  expect(await ids('', api.as('bea'))).toEqual([])
  await ann.ok('DELETE', `/v1/sessions/${session}`)
  expect(await ids('', ann)).toEqual([])
})

test('turns are played side by side, leave room for live work, and stop on a cancel', async () => {
  const key = { name: 'app', tenant: 'small', scopes: ['read', 'run'] }
  const api = new Api(stack.api.url, (await stack.api.ok('POST', '/v1/keys', key)).key)
  const session = 'four-turns'
  for (const content of ['One', 'Two', 'Three', 'Four']) await api.run(content, { session })
  stack.model.requests.length = 0
  stack.model.script = ({ prompt }) => (prompt === 'Live' ? 'Now' : { hold: new Promise(() => {}) })
  const { id } = await api.ok('POST', `/v1/sessions/${session}/reruns`)
  await until('two requests', () => stack.model.requests.length >= 2)
  expect((await api.run('Live')).text).toBe('Now')
  await api.ok('POST', `/v1/reruns/${id}/cancel`)
  const { cancelled, turns } = await finished(id, api)
  expect([cancelled, turns.length]).toEqual([true, 4])
  expect(turns.filter(({ verdict }: any) => verdict)).toEqual([])
})

test('a rerun finishes after every service is killed in mid-turn', async () => {
  const append: [string, object] = ['bash', { command: 'echo line >> log; date +%N' }]
  const { session } = await api.run(play(append, ['effect', { text: 'paid' }], append))
  const effects = stack.effects()
  const reached = Promise.withResolvers<void>()
  stack.model.script = (request) =>
    request.results.length === 2 ? void reached.resolve() : obey(request)
  const { id } = await api.ok('POST', `/v1/sessions/${session}/reruns`)
  await reached.promise
  const { services } = stack.replica('api')
  await stack.replica('api').kill()
  stack.model.script = obey
  await stack.start(services)
  api = stack.api
  const { turns } = await finished(id)
  expect(turns).toMatchObject([{ verdict: 'same' }])
  expect(await fileOf(turns[0].session, 'log')).toBe('line\nline\n')
  expect(stack.effects()).toEqual(effects)
})
