import { afterAll, beforeAll, expect, test } from 'vitest'
import { check } from '../chaos/invariants.ts'
import type { Api } from '../fixture/api.ts'
import { obey, play, type Script } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { type Deployment, startDeployment } from './deployment.ts'
import { CURRENT, describeReleases, SERVICES } from './releases.ts'

const patch = [
  {
    insert: [
      {
        id: 'careful',
        name: 'drover-harness/agent',
        config: { tools: { ask: ['effect', 'bash'] } },
      },
    ],
  },
  { insert: [{ id: 'builder', name: 'drover-harness/agent', config: { pool: 'builds' } }] },
  { id: 'admission', config: { tenants: { capped: { running: 1 } } } },
  { id: 'takeover', config: { workerSilenceMs: 3000 } },
]

/** A loop waits out a shorter delay itself, and sets no alarm. */
const RETRY_AFTER = '31'

const effect = (text: string, gate?: string): [string, object] => ['effect', { text, gate }]
const question: [string, object] = [
  'ask_user_question',
  { questions: [{ question: 'Which field?' }] },
]

/** All but the last have had an effect already, which the new version must not repeat. */
const TURNS = {
  alarm: { content: play(effect('alarm'), ['echo', { text: 'overloaded' }]) },
  model: { content: play(effect('model'), ['echo', { text: 'stall' }], effect('model, later')) },
  approval: {
    content: play(['parallel_effect', { text: 'approval' }], effect('approved')),
    agent: 'careful',
  },
  command: {
    content: play(['parallel_effect', { text: 'command' }], ['bash', { command: 'printf ran' }]),
    agent: 'careful',
  },
  question: { content: play(effect('question'), question) },
  subagent: {
    content: play(['subagent', { description: 'Ask', prompt: play(effect('subagent'), question) }]),
  },
  claimed: { content: play(effect('claimed', 'never')) },
  queued: { content: play(effect('queued')), agent: 'builder' },
}

await describeReleases('a turn that was open in', (old) => {
  let deployment: Deployment
  let api: Api
  let capped: Api
  let upgraded = false
  const logs = new Map<string, any[]>()
  const waiting = async () => [
    await api.ok('GET', '/v1/approvals'),
    await api.ok('GET', '/v1/questions'),
  ]
  let waitingBefore: any[]

  const script: Script = (request) => {
    const last = upgraded ? undefined : request.results.at(-1)
    if (last === 'stall') return { text: 'Void', hold: new Promise(() => {}) }
    return last === 'overloaded'
      ? { status: 429, headers: { 'retry-after': RETRY_AFTER } }
      : obey(request)
  }

  async function answer(session: string, text: string) {
    const [{ id }] = (await api.ok('GET', `/v1/questions?session=${session}`)).items
    await api.ok('POST', `/v1/questions/${id}`, { answers: [text] })
  }

  beforeAll(async () => {
    deployment = await startDeployment({ patch, script })
    const { stack, nats } = deployment
    const [before, builds] = await Promise.all([
      deployment.start(old, SERVICES, { DROVER_POOL: 'default' }),
      deployment.start(old, ['tool-executor'], { DROVER_POOL: 'builds' }),
    ])
    await builds.kill('SIGTERM')
    api = before.api()
    const stateOf = async (client: Api, id: string) =>
      (await client.ok('GET', `/v1/sessions/${id}`)).state
    const stalls = () =>
      stack.model.requests.filter(({ results }) => results.at(-1) === 'stall').length

    for (const [id, request] of Object.entries(TURNS)) {
      await nats.request({ id, session: id, ...request })
      await nats.reply(id, 'accepted')
    }
    await api.ok('POST', '/v1/sessions/model/messages', { content: 'A followup' })
    const { key } = await api.ok('POST', '/v1/keys', {
      name: 'capped',
      tenant: 'capped',
      scopes: ['read', 'run'],
    })
    capped = before.api(key)
    await capped.start(play(['echo', { text: 'stall' }]), { id: 'ahead', session: 'ahead' })
    await until('both model calls to stall', () => stalls() === 2)
    await capped.start(play(effect('backlog')), { id: 'backlog', session: 'backlog' })
    expect(await stateOf(capped, 'backlog')).toBe('queued')

    for (const id of ['alarm', 'approval', 'command', 'question', 'subagent'])
      await until(`${id} to wait`, async () => (await stateOf(api, id)) === 'waiting')
    await until(
      'both questions',
      async () => (await api.ok('GET', '/v1/questions')).items.length === 2,
    )
    await until('the claimed call', () => stack.effects().includes('claimed'))
    await api.event('queued', 'tool/call')
    waitingBefore = await waiting()
    for (const { id } of (await api.ok('GET', '/v1/sessions')).items)
      logs.set(id, await api.events(id))
    await before.kill()

    upgraded = true
    const after = await deployment.start(CURRENT, SERVICES)
    api = after.api()
    capped = after.api(key)
  })
  afterAll(() => deployment?.stop())

  /** The caller asked the old version on the bus, and hears from the new one. */
  const expectText = async (id: string, text: unknown) =>
    expect(await deployment.nats.reply(id, 'finished')).toMatchObject({ reason: 'completed', text })

  test('still lists what it waits for', async () => {
    expect(await waiting()).toMatchObject(waitingBefore)
  })

  test('makes its model call again, and then takes the followup', async () => {
    await expectText('model', 'model\nstall\nmodel, later')
    await api.event('model', 'turn/end', 2)
    expect((await api.events('model', 'assistant/message')).at(-1).data.text).toBe(
      'You said: A followup',
    )
  })

  test('runs the call that is approved', async () => {
    await api.ok('POST', `/v1/approvals/${waitingBefore[0].items[0].id}`, { decision: 'allow' })
    await expectText('approval', 'approval\napproved')
  })

  test('runs the approved call of a tool that has gained an argument', async () => {
    await api.ok('POST', `/v1/approvals/${waitingBefore[0].items[1].id}`, { decision: 'allow' })
    await expectText('command', expect.stringMatching(/\nran$/))
  })

  test('takes the answer to its question', async () => {
    await answer('question', 'The top one')
    await expectText('question', expect.stringContaining('A: The top one'))
  })

  test('gets the report of its subagent', async () => {
    await answer([...logs.keys()].find((id) => !(id in TURNS))!, 'The wet one')
    await expectText('subagent', expect.stringContaining('A: The wet one'))
  })

  test('runs the call that was queued for a pool with no worker', async () => {
    await expectText('queued', 'queued')
  })

  test('leaves the backlog', async () => {
    expect(await capped.outcome('backlog')).toMatchObject({ reason: 'completed', text: 'backlog' })
  })

  test('is told that the outcome of a claimed call is unknown', async () => {
    await expectText('claimed', expect.stringContaining('TOOL_OUTCOME_UNKNOWN'))
  })

  test('is woken by its retry alarm', async () => {
    await expectText('alarm', 'alarm\noverloaded')
  })

  test('keeps its log, and has each effect once', async () => {
    const after = new Map<string, any[]>()
    for (const [id, log] of logs) {
      after.set(id, await api.events(id))
      expect(after.get(id)!.slice(0, log.length)).toMatchObject(log)
    }
    const effects = deployment.stack.effects()
    expect(
      check({
        logs: after,
        accepted: [],
        effects,
        unsafe: ['effect'],
        minimum: { turns: 9, effects: 8 },
      }),
    ).toEqual([])
    expect(effects.toSorted()).toEqual(
      [...Object.keys(TURNS), 'approved', 'backlog', 'model, later'].toSorted(),
    )
  })
})
