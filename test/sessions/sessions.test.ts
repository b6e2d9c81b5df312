import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import type { Api } from '../fixture/api.ts'
import { obey, play } from '../fixture/model.ts'
import { type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'
import { marathon } from './marathon.ts'
import { randomFrom } from './random.ts'
import { isSummary, type StrictReply, strictly, strictProvider } from './strict-provider.ts'

const VOLATILE = ['agent-loop', 'llm-gateway'] as const
const hooks = (config) => [{ name: join(import.meta.dirname, 'hooks.ts'), config }]
const AGENTS = {
  narrow: {},
  small: { model: 'strict/8000' },
  reader: { model: 'strict/8000', tools: { allow: ['fill'] }, plugins: [{ name: join(import.meta.dirname, 'fill.ts') }] },
  roomy: { model: 'strict/128000' },
  crowded: { model: 'strict/8000', prompt: 'Rules. '.repeat(6000) },
  tokens: { budget: { tokens: 40 } },
  money: { model: 'strict/8000', budget: { cost: 0.00005 } },
  unpriced: { budget: { cost: 5 } },
  hasty: { budget: { seconds: 0.2 } },
  nagged: { maxSteps: 2, plugins: hooks({ nag: true }) },
  deaf: { plugins: hooks({}) },
  counted: { model: 'strict/8000' },
}

let stack: Stack
let api: Api
let refusals: string[] = []

beforeAll(async () => {
  const agents = Object.entries(AGENTS).map(([id, config]) => ({
    id,
    name: 'drover-harness/agent',
    config: { maxSteps: 1000, tools: { allow: ['echo'] }, ...config },
  }))
  stack = await startStack({
    processes: [['api', 'session-store', 'tool-executor'], VOLATILE],
    patch: [
      TEST_TOOLS,
      { insert: [strictProvider(8000, 128_000), ...agents] },
      { id: 'model-retry', config: { firstDelayMs: 1 } },
    ],
  })
  api = stack.api
})
afterEach(() => {
  stack.model.script = obey
  refusals = []
})
afterAll(() => stack?.stop())

const echo = (text: string) => ({ name: 'echo', arguments: { text } })
const lastBody = () => stack.model.requests.at(-1)!.body
const data = async (session: string, type: string) => (await api.events(session, type)).map((event) => event.data)

/** Gives these replies in turn, and then "Done.". */
function script(replies: StrictReply[], { window = 8000, summary = { text: 'SUMMARY' } as StrictReply } = {}) {
  stack.model.script = strictly(window, refusals, ({ body }) =>
    isSummary(body) ? summary : (replies.shift() ?? { text: 'Done.' }),
  )
}

async function chat(agent: string, turns: number, bytes: number) {
  const { id: session } = await api.ok('POST', '/v1/sessions', { agent })
  for (let turn = 1; turn <= turns; turn++)
    expect((await api.run(`message ${turn} ${'x'.repeat(bytes)}`, { session })).reason).toBe('completed')
  return session
}

describe('compaction', () => {
  test('carries a long turn through a small window, with its task, and changes the prefix only when it runs', async () => {
    const { outcome, compactions, ...seen } = await marathon(stack, 'small', 8000, 150)
    expect(outcome).toMatchObject({ reason: 'completed', text: 'Finished.' })
    expect(compactions.length).toBeGreaterThan(1)
    expect(seen).toMatchObject({ refusals: [], lostTask: 0, prefixBreaks: compactions.length, summaries: compactions.length })
  })

  test('trims old results before it asks for any summary', async () => {
    const read = { calls: [{ name: 'fill', arguments: { length: 2400 } }] }
    script(Array.from({ length: 12 }, () => read))
    const { session } = await api.run('go', { agent: 'reader' })
    expect(await data(session, 'compaction/summarising')).toEqual([])
    expect(await data(session, 'compaction/applied')).toMatchObject([{ trigger: 'pressure', trim: {} }])
    const sizes = lastBody().messages.flatMap(({ role, content }) => (role === 'tool' ? [content.length] : []))
    expect([sizes[0] <= 400, sizes.at(-1), refusals]).toEqual([true, 2400, []])
  })

  test('runs on request in an idle session, shows no summary live, and leaves every request rebuildable', async () => {
    script([])
    const session = await chat('small', 3, 1000)
    const live = await api.follow(session)
    expect((await api.send('POST', `/v1/sessions/${session}/compact`)).status).toBe(202)
    await api.event(session, 'compaction/applied')
    const asked = lastBody().messages.at(-1).content
    await api.run('after', { session })
    expect(JSON.stringify(lastBody().messages)).toMatch(/SUMMARY.*after/)
    expect(JSON.stringify(lastBody().messages)).not.toContain('message 1')
    live.close()
    expect(live.items.filter(({ id, data }) => !id && data.text?.includes('SUMMARY'))).toEqual([])

    const rebuilt = async ({ seq }) =>
      (await api.ok('GET', `/v1/sessions/${session}/requests/${seq}`)).messages.map(({ content, text }) => content ?? text)
    const replies = await api.events(session, 'assistant/message')
    expect(await rebuilt(await api.event(session, 'compaction/summarising'))).toEqual([asked])
    expect(await rebuilt(replies[2])).toHaveLength(5)
    expect(await rebuilt(replies[3])).toEqual(
      lastBody().messages.flatMap(({ role, content }) => (role === 'system' ? [] : [content])),
    )
  })

  test('says so when a request finds nothing to compact', async () => {
    const session = await chat('small', 0, 0)
    await api.ok('POST', `/v1/sessions/${session}/compact`)
    expect((await api.event(session, 'compaction/skipped')).data.reason).toMatch(/nothing/)
    expect((await api.send('POST', '/v1/sessions/nobody/compact')).status).toBe(404)
  })

  test('needs no model when none will summarise', async () => {
    script([], { summary: { status: 401 } })
    const session = await chat('small', 6, 5000)
    expect((await data(session, 'compaction/summarised'))[0].error.code).toBe('AUTHENTICATION')
    expect([lastBody().messages.find(({ role }) => role === 'user').content, refusals]).toEqual([
      expect.stringContaining('message 1'),
      [],
    ])
  })

  test('answers an overflow when the real window is far smaller than the configured one', async () => {
    script([])
    const session = await chat('roomy', 4, 10_000)
    expect((await api.run('y'.repeat(200_000), { session })).reason).toBe('completed')
    expect(new Set((await data(session, 'compaction/applied')).map(({ trigger }) => trigger))).toEqual(new Set(['overflow']))
  })

  test('ends with a typed error, and spends nothing, when the prompt alone is too large', async () => {
    script([])
    const { error, session } = await api.run('hello', { agent: 'crowded' })
    expect(error).toEqual({
      code: 'CONTEXT_OVERFLOW',
      message: expect.stringMatching(/maximum context.*system prompt and tools/),
    })
    expect([refusals.length, await data(session, 'compaction/applied')]).toEqual([1, []])
  })
})

describe('what is too large', () => {
  const toolNames = (body) => body.tools.map((tool) => tool.function.name)
  const haystack = (bytes: number) => `HEAD${'é\n'.repeat(bytes / 6)}the needle is 42${'.'.repeat(bytes / 2)}TAIL`
  /** Searches whatever was cut last, and answers with what it finds. */
  const search = (cut: string) => ({
    calls: [{ name: 'read_whole', arguments: { id: /"id":"(\w+)"/.exec(cut)![1], find: 'needle', limit: 20 } }],
  })

  test('a result is stored whole, and an agent with a narrow allow-list gets a tool to read it only then', async () => {
    const text = haystack(60_000)
    stack.model.script = ({ results }) =>
      [() => ({ calls: [echo(text)] }), () => search(results[0]!), () => results[1]][results.length]!()
    const { session, text: found } = await api.run('go', { agent: 'narrow' })
    expect(found).toContain('the needle is 42')
    expect(stack.model.requests.slice(-3, -1).map(({ body }) => toolNames(body))).toEqual([['echo'], ['echo', 'read_whole']])
    const [{ content, spill }] = await data(session, 'tool/result')
    expect(content).toMatch(/^HEAD.{5000,9000}TAIL\n/s)
    expect((await (await api.fetch('GET', `/v1/sessions/${session}/blobs/${spill.blob}`)).text()) === text).toBe(true)

    stack.model.script = obey
    const other = await api.run(play(['echo', { text: `${text}!` }], ['read_whole', { id: spill.blob }]), { agent: 'narrow' })
    expect((await data(other.session, 'tool/result'))[1].code).toBe('NOT_FOUND')
  })

  test('a batch of results that are each under the limit is capped together', async () => {
    stack.model.script = ({ results }) =>
      results.length === 0
        ? { calls: Array.from({ length: 5 }, () => echo(haystack(48_000))) }
        : results.length === 5
          ? search(results[0]!)
          : results[5]
    expect((await api.run('go', { agent: 'narrow' })).text).toContain('the needle is 42')
    expect(Buffer.byteLength(stack.model.requests.at(-2)!.results.join(''))).toBeLessThanOrEqual(200 * 1024)
  })

  test('a message larger than the window is cut, can be searched, and leaves the session usable', async () => {
    stack.model.script = strictly(8000, refusals, ({ body, prompt, results }) =>
      isSummary(body) || prompt === 'next' ? { text: 'ok' } : results.length > 0 ? { text: results[0] } : search(prompt),
    )
    const { session, text } = await api.run(haystack(500_000), { agent: 'small' })
    expect(text).toContain('the needle is 42')
    expect([(await api.run('next', { session })).text, refusals]).toEqual(['ok', []])
  })
})

describe('structured output', () => {
  const outputSchema = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'], additionalProperties: false }
  const answers = (...texts: string[]) =>
    script(
      texts.map((text) => ({ text })),
      { window: 128_000 },
    )

  test('is asked for, corrected, validated and kept with the run, and the next run is free of it', async () => {
    answers('{"n":"7","extra":1}', 'Sorry:\n```json\n{"n":7}\n```')
    const outcome = await api.run('count', { agent: 'roomy', outputSchema })
    expect(outcome).toMatchObject({ reason: 'completed', output: { n: 7 } })
    expect(lastBody().messages[0].content).toContain(JSON.stringify(outputSchema))
    expect(lastBody().messages.at(-1).content).toMatch(/extra.*\/n must be integer/)
    expect(await api.ok('GET', `/v1/runs/${outcome.id}`)).toEqual(outcome)
    expect(await api.run('chat', { session: outcome.session })).not.toHaveProperty('output')
    expect(JSON.stringify(lastBody())).not.toContain('additionalProperties')
  })

  test('fails with a code after two corrections', async () => {
    answers('no', 'no', 'no', '{"n":1}')
    const outcome = await api.run('count', { agent: 'roomy', outputSchema })
    expect(outcome).toMatchObject({
      reason: 'error',
      text: 'no',
      error: { code: 'INVALID_OUTPUT', message: expect.stringMatching(/not JSON/) },
    })
    expect(await data(outcome.session, 'assistant/message')).toHaveLength(3)
  })

  test('refuses a bad schema at once, and makes no session', async () => {
    const reply = await api.send('POST', '/v1/runs', { content: 'x', session: 'unmade', outputSchema: { type: 'strnig' } })
    expect(reply).toMatchObject({ status: 400, body: { detail: expect.stringMatching(/outputSchema.*type/) } })
    expect((await api.send('GET', '/v1/sessions/unmade')).status).toBe(404)
  })
})

describe('a budget', () => {
  test.each([
    ['tokens', 'MAX_TOKENS'],
    ['money', 'MAX_COST'],
    ['unpriced', 'PRICE_UNKNOWN'],
    ['hasty', 'MAX_SECONDS'],
  ])('ends a turn of the agent "%s" with %s, and the next turn has a new one', async (agent, code) => {
    stack.model.script = () => ({ calls: [echo(`${Math.random()}`)] })
    const { session, ...outcome } = await api.run('go', { agent })
    expect(outcome).toMatchObject({ reason: 'budget', error: { code } })
    stack.model.script = obey
    if (agent !== 'hasty') expect((await api.run('go on', { session })).reason).toBe('completed')
  })

  test('holds against a plugin that never lets a turn stop', async () => {
    const { session, reason } = await api.run('go', { agent: 'nagged' })
    expect([reason, (await api.ok('GET', `/v1/sessions/${session}`)).state]).toEqual(['budget', 'idle'])
    expect(await data(session, 'turn/start')).toHaveLength(1)
  })
})

test('a model that repeats a call is reminded, rarely', async () => {
  let steps = 0
  stack.model.script = () => (++steps <= 17 ? { calls: [echo('same')] } : 'Done.')
  const { session } = await api.run('go', { agent: 'narrow' })
  const reminders = (await data(session, 'user/message')).slice(1).map(({ content }) => /echo (\d+) times/.exec(content)?.[1])
  expect(reminders).toEqual(['4', '16'])
})

test('a steer that a hook removes brings no further request', async () => {
  const gate = Promise.withResolvers<void>()
  stack.model.script = () => ({ text: 'first', hold: gate.promise })
  const { id, session } = await api.start('slow', { agent: 'deaf' })
  await api.event(session, 'step/start')
  await api.ok('POST', `/v1/sessions/${session}/messages`, { content: 'ignore me', mode: 'steer' })
  gate.resolve()
  expect((await api.outcome(id)).reason).toBe('completed')
  expect(await data(session, 'step/start')).toHaveLength(1)
})

describe('usage', () => {
  const spent = async (agent: string) => (await api.ok('GET', '/v1/usage')).items.filter((item) => item.agent === agent)

  test('adds up by step, turn, session and tenant, counts a summary and not a fork, and outlives a delete', async () => {
    script([{ calls: [echo('a')] }])
    const session = await chat('counted', 2, 2000)
    await api.ok('POST', `/v1/sessions/${session}/compact`)
    await api.event(session, 'compaction/applied')
    const charges = [...(await data(session, 'assistant/message')), ...(await data(session, 'compaction/summarised'))]
    const inputTokens = charges.reduce((sum, { usage }) => sum + usage.inputTokens, 0)
    const usage = { inputTokens, outputTokens: 20, cost: expect.closeTo((inputTokens + 40) / 1e6, 10) }
    expect(await api.ok('GET', `/v1/sessions/${session}/usage`)).toMatchObject({
      usage,
      context: { window: 8000 },
      turns: [
        { turn: 1, usage: { outputTokens: 10 } },
        { turn: 2, usage: { outputTokens: 5 } },
      ],
    })

    const fork = await api.ok('POST', `/v1/sessions/${session}/fork`, {})
    expect(await api.ok('GET', `/v1/sessions/${fork.id}/usage`)).toMatchObject({ usage: { inputTokens: 0, cost: 0 }, turns: [] })
    await api.ok('DELETE', `/v1/sessions/${session}`)
    const days = await spent('counted')
    const total = (of) => days.reduce((sum, day) => sum + of(day), 0)
    expect([total((day) => day.turns), total((day) => day.usage.inputTokens), total((day) => day.usage.cost)]).toEqual([
      2,
      inputTokens,
      usage.cost,
    ])
  })

  test('shows an unknown price as unknown, and takes a range of days', async () => {
    await api.run('hello', { agent: 'narrow' })
    expect((await spent('narrow'))[0].usage).not.toHaveProperty('cost')
    expect((await api.ok('GET', '/v1/usage')).usage).not.toHaveProperty('cost')
    expect(await api.ok('GET', '/v1/usage?to=2001-01-01')).toMatchObject({ turns: 0, items: [] })
    expect((await api.send('GET', '/v1/usage?from=2030-02-30')).status).toBe(400)
  })
})

test('the strict provider accepts every request, through cancels, crashes, steers, forks, compactions and broken replies', async () => {
  const seed = Number(process.env.SEED ?? 1)
  const model = randomFrom(seed)
  let calm = false
  const call = () =>
    model.pick(
      echo(model.text(70_000)),
      echo(model.text(3000)),
      { name: 'echo', arguments: model.pick('{"text":', '', '[1]') },
      { name: 'no.such tool', arguments: {} },
    )
  stack.model.script = strictly(8000, refusals, () => {
    const whole = { text: model.text(4000), calls: Array.from({ length: model.pick(0, 1, 1, 3) }, call) }
    const slow = () => ({ ...whole, hold: new Promise((resolve) => setTimeout(resolve, 50)) })
    const broken = model.pick(
      { ...whole, cut: true },
      { ...whole, finish: 'length' },
      { finish: 'length' },
      { text: ' ' },
      { status: 500 },
    )
    return calm ? { text: 'Done.' } : model.below(4) === 0 ? broken : model.pick(() => whole, slow)()
  })

  const sessions: string[] = []
  const finish = async (session: string) => (await api.run('finish', { session })).reason
  let crashes = Promise.resolve()
  async function user(lane: number) {
    const { pick, text } = randomFrom(seed * 100 + lane)
    let session = await chat('small', 0, 0)
    sessions.push(session)
    const post = (path: string, body = {}) => api.ok('POST', `/v1/sessions/${session}/${path}`, body)
    for (let round = 0; round < Number(process.env.ROUNDS ?? 6); round++) {
      const { id } = await api.start(text(40_000), { session })
      if (lane === 0 && round % 6 === 2) {
        crashes = stack
          .replica('agent-loop')
          .kill()
          .then(() => stack.start(VOLATILE))
          .then()
      }
      await pick(
        () => post('cancel'),
        () => post('compact'),
        () => post('messages', { content: text(9000), mode: pick('steer', 'inject') }),
      )()
      await api.outcome(id)
      const at = (await api.events(session, 'turn/end')).at(-1)?.seq
      if (at && lane > 0 && pick(true, false, false)) sessions.push((session = (await post('fork', { at })).id))
    }
  }
  await Promise.all(Array.from({ length: 6 }, (_, lane) => user(lane)))
  await crashes
  calm = true
  expect(new Set(await Promise.all(sessions.map(finish)))).toEqual(new Set(['completed']))
  expect(refusals).toEqual([])
  const events = (await Promise.all(sessions.map((session) => api.events(session)))).flat()
  expect([...new Set(events.map(({ type }) => type))]).toEqual(
    expect.arrayContaining([
      'session/forked',
      'compaction/summarised',
      'compaction/applied',
      'assistant/attempt',
      'inbox/added',
      'cancel/requested',
    ]),
  )
})
