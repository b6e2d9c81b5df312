import { hash } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { projectRequest } from '@drover/session/conversation'
import * as fc from 'fast-check'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import type { Api } from '../fixture/api.ts'
import { obey, play } from '../fixture/model.ts'
import { APART, type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

const file = (name: string) => join(import.meta.dirname, 'plugins', `${name}.ts`)
const agent = (id: string, config: object) => ({ id, name: 'drover-harness/agent', config })
const policies = { name: file('policies'), config: { hide: ['parallel_*'] } }
const rows = [
  ...['toolbox', 'parrot', 'line-protocol', 'tally', 'churn'].map((id) => ({ id, name: file(id) })),
  agent('policed', { plugins: [policies] }),
  agent('redacted', { plugins: [{ name: file('redactor') }] }),
  agent('watched', { plugins: [{ name: file('watcher') }] }),
  agent('steered', { prompt: 'First.', plugins: [{ name: file('steering') }] }),
  agent('hooked', { plugins: [{ name: file('steering') }, policies] }),
  agent('polly', { model: 'parrot/grey' }),
  agent('churned', { plugins: [{ name: file('guest') }] }),
  agent('keeper', { plugins: [{ name: file('private') }] }),
]

let stack: Stack
let api: Api

beforeAll(async () => {
  stack = await startStack({ processes: APART, patch: [TEST_TOOLS, { insert: rows }] })
  api = stack.api
})
afterEach(() => {
  stack.model.script = obey
})
afterAll(() => stack?.stop())

const lastRequest = () => stack.model.requests.at(-1)!.body
const offered = () => lastRequest().tools.map((tool) => tool.function.name)

async function call(name: string, args: object, more: object = {}) {
  const { session } = await api.run(play([name, args]), more)
  return { session, ...(await api.event(session, 'tool/result')).data }
}
const policed = (name: string, text: string, more?: object) =>
  call(name, { text }, { agent: 'policed', ...more })

async function lines(...commands: string[]): Promise<any> {
  return (
    await fetch(`${stack.replica('llm-gateway').url}/lines`, {
      method: 'POST',
      body: commands.join('\n'),
    })
  ).json()
}

/** Runs in a session that a live client is following, and returns all that the client was sent. */
async function watch(agent: string, content: string) {
  const { id: session } = await api.ok('POST', '/v1/sessions', { agent })
  const live = await api.follow(session)
  await expect.poll(() => live.items).not.toHaveLength(0)
  await api.run(content, { session })
  await expect.poll(() => live.items.map(({ type }) => type)).toContain('turn/end')
  live.close()
  return live.items
}

test('a plugin adds a provider, and wraps every model call', async () => {
  const { session, ...outcome } = await api.run('hello', { agent: 'polly' })
  expect(outcome).toMatchObject({ text: 'GREY: HELLO', usage: { inputTokens: 3, outputTokens: 4 } })
  const header = await api.event(session, 'request/header')
  expect(header.data.route).toMatchObject({
    provider: 'parrot',
    model: 'grey',
    contextWindow: 64_000,
  })
})

describe('a tool', () => {
  test('runs in its pool, and is rendered for the model and presented for people', async () => {
    const { session, ...result } = await call('stock', { text: 'nails' })
    expect(result).toMatchObject({
      content: '3 of nails',
      presentation: { kind: 'table', rows: [['nails', '3']] },
    })
    expect((await api.event(session, 'tool/call')).data.pool).toBe('warehouse')
    expect(JSON.stringify(lastRequest())).not.toMatch(/warehouse|"columns"/)
  })

  test('fails if its output breaks its schema, or it outlasts its timeout', async () => {
    expect(await call('stock', { text: 'broken' })).toMatchObject({
      code: 'INVALID_OUTPUT',
      content: expect.stringContaining('left'),
    })
    expect(await call('slow', {})).toMatchObject({ isError: true, code: 'TIMEOUT' })
  })

  test('learns who called from the log, and never from the model', async () => {
    const { content } = await call('whoami', { principal: 'root' }, { metadata: { order: 7 } })
    expect(JSON.parse(content)).toMatchObject({
      tenant: 'default',
      principal: 'operator',
      metadata: { order: 7 },
    })
  })

  test('parks, and is answered once from another service', async () => {
    const { id: run, session } = await api.start(play(['order', { text: 'bolts' }]))
    await api.event(session, 'tool/parked')
    const { items } = await lines(`parked ${session}`)
    expect(items).toMatchObject([{ session, kind: 'shipment', detail: { text: 'bolts' } }])
    const answer = (id: string, shipped: number) =>
      lines(`answer ${JSON.stringify([id, { output: { shipped } }])}`)
    expect(await answer(items[0].id, 2)).toBe('ok')
    expect((await api.outcome(run)).text).toBe('shipped 2')
    expect(await answer(items[0].id, 2)).toBe('ok')
    expect(await answer(items[0].id, 3)).toEqual({ error: 'ALREADY_DECIDED' })
    expect(await answer(`${items[0].id}0`, 2)).toEqual({ error: 'NOT_FOUND' })
    expect(
      (await api.send('POST', `/v1/approvals/${items[0].id}`, { decision: 'allow' })).status,
    ).toBe(404)
    expect(stack.effects().filter((line) => line === 'order bolts')).toHaveLength(1)
  })

  test('gets an answer that overtook its parking', async () => {
    expect((await call('order', { text: 'quick' })).content).toBe('shipped 1')
  })
})

describe('a result that the store fails on', () => {
  const sql = (text: string) => stack.query(text)
  // A sequence counts the failures, since it alone outlasts their rollback.
  beforeAll(() =>
    sql(`create sequence failures;
      create function fail() returns trigger language plpgsql as $$ begin
        if nextval('failures') <= tg_argv[0]::int then raise 'broken'; end if; return new; end $$`),
  )
  afterAll(() => sql('drop function fail cascade'))

  test.each([
    ['for a while is kept', 'late', 5, 'true', { isError: false, content: 'late' }],
    [
      'for ever becomes an error',
      'unwritable',
      1e9,
      "new.data like '%unwritable%'",
      { code: 'TOOL_OUTCOME_UNKNOWN' },
    ],
  ])('%s, and its call runs once', async (_, text, times, when, result) => {
    await sql(`alter sequence failures restart; drop trigger if exists fail on events; create trigger fail before insert on events
      for each row when (new.type = 'tool/result' and ${when}) execute function fail(${times})`)
    expect(await call('effect', { text })).toMatchObject(result)
    expect(stack.effects().filter((line) => line === text)).toHaveLength(1)
  })

  test('as it spills still gives the model its ends', async () => {
    await sql(
      'create trigger fail before insert on blobs for each row execute function fail(1000000000)',
    )
    const { content, spill } = await call('echo', { text: `first${' '.repeat(60_000)}last` })
    expect([content.replace(/\s+/g, ' '), spill]).toEqual([
      expect.stringMatching(/^first \[... cut here ...\] last/),
      undefined,
    ])
  })
})

describe('a policy', () => {
  test('hides tools from its agent alone', async () => {
    expect((await policed('parallel_effect', 'hidden')).code).toBe('UNKNOWN_TOOL')
    expect(offered()).not.toContain('parallel_effect')
    expect((await call('parallel_effect', { text: 'shown' })).content).toBe('shown')
    expect(stack.effects()).not.toContain('hidden')
  })

  test('is enforced by the worker, even on a tool that the model was offered', async () => {
    expect((await policed('effect', 'as a guest', { metadata: { guest: true } })).code).toBe(
      'UNKNOWN_TOOL',
    )
    expect(offered()).toContain('effect')
    expect(stack.effects()).not.toContain('as a guest')
  })

  test.each([
    ['denies', 'deny', 'DENIED', /not today/],
    ['denies what an earlier one would ask about', 'deny or ask', 'DENIED', /not today/],
    ['vetoes what was allowed', 'veto', 'DENIED', /vetoed/],
    ['denies by throwing', 'crash', 'DENIED', /a policy failed/],
    ['cannot pass on invalid arguments', 'spoil', 'INVALID_ARGUMENTS', /text/],
  ])('%s', async (_, text, code, content) => {
    const result = await policed('effect', text)
    expect(result).toMatchObject({ isError: true, code, content: expect.stringMatching(content) })
    expect(await api.events(result.session, 'tool/start')).toEqual([])
  })

  test('cleans arguments, and the log has what ran', async () => {
    expect(await policed('echo', ' a ')).toMatchObject({ content: 'a', arguments: '{"text":"a"}' })
    const { session, content } = await policed('effect', ' b ')
    expect([content, (await api.event(session, 'tool/start')).data.arguments]).toEqual([
      'b',
      '{"text":"b"}',
    ])
  })

  test('narrows the sandbox, and cannot widen it', async () => {
    expect(JSON.parse((await policed('whoami', '')).content).mode).toBe('read-only')
    expect(JSON.parse((await policed('whoami', 'widen')).content).mode).toBe('workspace-write')
  })

  test('asks about the cleaned arguments', async () => {
    const { id, session } = await api.start(play(['effect', { text: ' ask ' }]), {
      agent: 'policed',
    })
    const { data } = await api.event(session, 'approval/asked')
    expect(data).toMatchObject({ arguments: '{"text":"ask"}', reason: 'it costs money' })
    await api.ok('POST', `/v1/approvals/${data.id}`, { decision: 'allow' })
    expect((await api.outcome(id)).text).toBe('ask')
  })

  test('retries through the inner listeners, and an observer hears the result', async () => {
    expect((await policed('flaky', '')).content).toBe('try 2')
    expect(stack.effects().filter((line) => line === 'inner listener')).toHaveLength(2)
    await expect.poll(() => stack.effects()).toContain('observed flaky: try 2')
  })

  test.each([
    ['output', 'key', { content: 'key ***', context: ['Handle with care.'] }],
    ['an error', 'throw', { isError: true, content: 'cannot use ***' }],
    ['a diff', 'quiet', { content: 'changed one line' }],
    ['a title', 'titled', { content: 'changed one line' }],
    ['a blocked result', 'block', { code: 'BLOCKED', content: 'No.' }],
    ['its own failure', 'choke', { code: 'BLOCKED' }],
  ])('lets no secret out through %s', async (_, text, result) => {
    const items = await watch('policed', play(['leak', { text }]))
    expect(items.find(({ type }) => type === 'tool/result').data).toMatchObject(result)
    expect(
      JSON.stringify([
        items,
        lastRequest(),
        stack.effects(),
        stack.replicas.map(({ output }) => output),
      ]),
    ).not.toContain('hunter2')
  })

  test.each([
    [{ output: { shipped: 1, password: 'hunter2\0' } }, 'shipped 1'],
    [{ error: { code: 'LOST', message: 'hunter2 \0 failed' } }, '*** \0 failed'],
  ])("lets no secret out through a parked call's answer, %#", async (answer, content) => {
    const { id: run, session } = await api.start(play(['order', { text: 'keys' }]), {
      agent: 'redacted',
    })
    await api.event(session, 'tool/parked')
    const { items } = await lines(`parked ${session}`)
    expect(await lines(`answer ${JSON.stringify([items[0].id, answer])}`)).toBe('ok')
    await api.outcome(run)
    expect((await api.event(session, 'tool/result')).data.content).toBe(content)
    expect(JSON.stringify(await api.events(session))).not.toContain('hunter2')
    expect(await stack.query("select id from sessions where ledger like '%hunter2%'")).toEqual([])
  })

  test('that redacts leaves the built-in tools their records, and no hash to test a guess against', async () => {
    const file_path = '.env'
    const items = await watch(
      'redacted',
      play(
        ['bash', { command: 'echo hunter$((1+1)) > .env' }],
        ['read', { file_path }],
        ['edit', { file_path, old_string: 'h', new_string: 'H' }],
        ['todo_write', { todos: [] }],
      ),
    )
    expect(
      items.filter(({ type }) => type === 'tool/result').map(({ data }) => data),
    ).toMatchObject([
      { presentation: { kind: 'terminal' } },
      { content: expect.stringContaining('***') },
      { isError: false },
      { facts: { 'todo/list': [] } },
    ])
    expect(JSON.stringify(items)).not.toMatch(new RegExp(`unter2|${hash('sha256', 'hunter2\n')}`))
  })

  test('that only adds context can allow live progress', async () => {
    const items = await watch('watched', play(['leak', { text: 'key' }]))
    expect(items.find(({ type }) => type === 'tool/progress').data.text).toBe('live hunter2')
    expect(items.find(({ type }) => type === 'tool/result').data).toMatchObject({
      presentation: { kind: 'diff' },
      facts: { password: 'hunter2' },
    })
    expect(lastRequest().messages.at(-1)).toEqual({ role: 'user', content: 'Seen.' })
  })
})

describe("the loop's hooks", () => {
  const steered = (content: string, more?: object) =>
    api.run(content, { agent: 'steered', ...more })

  test('add prompt sections and variables, and read no value as a template', async () => {
    await steered('hello')
    expect(lastRequest().messages[0].content).toMatch(
      /^First\.\n\n(.*\n\n)?This is turn 1 for operator \{\{agent\}\}\.$/s,
    )
  })

  test('rewrite, add to and reject input', async () => {
    const { session } = await steered('remember, darn it')
    expect((await api.events(session, 'user/message')).map(({ data }) => data.content)).toEqual([
      'Recalled.',
      'remember, d**n it',
    ])
    expect(await steered('reject', { session })).toMatchObject({
      reason: 'blocked',
      error: { message: 'off topic' },
    })
    expect(await steered('crash', { session })).toMatchObject({
      reason: 'error',
      error: { code: 'HOOK_FAILED' },
    })
    expect((await steered('again', { session })).reason).toBe('completed')
    expect(JSON.stringify(lastRequest().messages)).not.toMatch(/darn|reject|crash/)
  })

  test('handle a failure, and change the route', async () => {
    stack.model.script = ({ body }) => (body.model === 'scripted' ? { status: 400 } : body.model)
    const { session, text } = await steered('hello')
    expect(text).toBe('second-choice')
    expect(
      (await api.events(session, 'request/header')).map(({ data }) => data.route.model),
    ).toEqual(['scripted', 'second-choice'])
  })

  test('keep a turn going, and append with their decision', async () => {
    const { session, text } = await steered('hello', { metadata: { strict: true } })
    expect(text).toBe('You said: Check your work.')
    expect((await api.events(session, 'steering/checked')).map(({ data }) => data.steps)).toEqual([
      1, 2,
    ])
  })

  test('leave every request as the log rebuilds it', async () => {
    const word = fc.oneof(
      fc.constantFrom('darn', 'remember', '{{user}}', 'deny', ' veto ', 'key', 'throw'),
      fc.string({ unit: 'grapheme', maxLength: 6 }),
    )
    const calls = fc.array(
      fc.record({
        name: fc.constantFrom('echo', 'leak', 'whoami', 'stock', 'nothing'),
        arguments: fc.record({ text: word }),
      }),
      { minLength: 1, maxLength: 3 },
    )
    const reply = fc.oneof(
      fc.record({ text: word, calls }),
      fc.record({ calls }),
      fc.constant({ status: 400 }),
    )
    const turn = fc.record({
      content: word,
      note: fc.option(word),
      replies: fc.array(reply, { maxLength: 3 }),
    })
    let compared = 0

    const property = fc.asyncProperty(
      fc.array(turn, { minLength: 1, maxLength: 3 }),
      fc.boolean(),
      async (turns, strict) => {
        const { id: session } = await api.ok('POST', '/v1/sessions', {
          agent: 'hooked',
          metadata: { strict },
        })
        const first = stack.model.requests.length
        for (const { content, note, replies } of turns) {
          const left = [...replies]
          stack.model.script = () => left.shift() ?? 'Done.'
          if (note !== null)
            await api.ok('POST', `/v1/sessions/${session}/messages`, {
              content: `note ${note}`,
              mode: 'inject',
            })
          await api.run(`say ${content}`, { session })
        }
        const log = await api.events(session)
        const answers = log.filter(
          ({ type }) => type === 'assistant/message' || type === 'assistant/attempt',
        )
        const rebuilt = answers.map(({ seq }) => projectRequest(log.slice(0, seq - 1))!)
        expect(stack.model.requests.slice(first).map(({ body }) => fromWire(body))).toEqual(
          rebuilt.map(fromLog),
        )
        compared += rebuilt.length
      },
    )
    await fc.assert(property, { seed: 4, numRuns: 20, endOnFailure: true })
    expect(compared).toBeGreaterThan(60)
  })

  /** A result names its call by position, since providers get ids of their own. */
  function fromWire({ model, temperature, messages, tools }) {
    const ids = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id))
    return {
      model,
      temperature,
      tools: tools.map(({ function: { name, description, parameters } }) => [
        name,
        description,
        Object.keys(parameters.properties ?? {}),
      ]),
      messages: messages.map(({ role, content, tool_calls = [], tool_call_id }) => [
        role,
        content ?? '',
        tool_calls.map((call) => [call.function.name, call.function.arguments]),
        ids.indexOf(tool_call_id),
      ]),
    }
  }

  function fromLog({ route, params, system, tools, messages }: any) {
    const ids = messages.flatMap(({ toolCalls = [] }) => toolCalls.map(({ callId }) => callId))
    return {
      model: route.model,
      temperature: params.temperature,
      tools: tools.map(({ name, description, inputSchema }) => [
        name,
        description,
        Object.keys(inputSchema.properties ?? {}),
      ]),
      messages: [{ role: 'system', content: system }, ...messages].map(
        ({ role, content, text, toolCalls = [], callId }) => [
          role,
          content ?? text,
          toolCalls.map((call) => [call.name, call.arguments]),
          ids.indexOf(callId),
        ],
      ),
    }
  }
})

describe("an agent's own plugin", () => {
  const count = (session: string) => api.run(play(['count']), { agent: 'keeper', session })
  const noted = (what: string) =>
    stack.effects().filter((line) => /^own-\d /.test(line) && line.includes(what))

  test('reaches no other agent', async () => {
    const { code, session } = await call('count', {})
    expect(code).toBe('UNKNOWN_TOOL')
    expect(offered()).not.toContain('count')
    expect(lastRequest().messages[0].content).not.toMatch(/Request \d of/)
    expect((await api.send('GET', `/v1/sessions/${session}/projections/length`)).status).toBe(404)
  })

  test('shares no state between sessions, hears only its own, and is disposed of', async () => {
    const both = Promise.withResolvers<void>()
    const prompts: string[] = []
    stack.model.script = async (request) => {
      if (prompts.push(/Request \d+ of own-\d/.exec(request.body.messages[0].content)![0]) === 2)
        both.resolve()
      await both.promise
      return obey(request)
    }
    expect((await Promise.all([count('own-1'), count('own-2')])).map(({ text }) => text)).toEqual([
      'own-1 1',
      'own-2 1',
    ])
    expect(prompts.sort()).toEqual([
      'Request 1 of own-1',
      'Request 1 of own-2',
      'Request 2 of own-1',
      'Request 2 of own-2',
    ])
    expect(await api.ok('GET', '/v1/sessions/own-1/projections/length')).toBe(
      (await api.events('own-1')).length,
    )
    const heard = () => new Set(stack.effects().filter((line) => line.includes(' heard ')))
    await expect.poll(heard).toEqual(new Set(['own-1 heard own-1', 'own-2 heard own-2']))
    await expect.poll(() => noted('mounted').length - noted('disposed').length).toBe(0)
    expect(noted('disposed').length).toBeGreaterThanOrEqual(6)
  })
})

test.each(['plugin', 'scope'])(
  '1,000 loads and unloads of a %s leave nothing behind',
  async (what) => {
    const report: any = await (
      await fetch(`${stack.replica('tool-executor').url}/churn/${what}`)
    ).json()
    expect(report.loaded.map((count, index) => count > report.before[index])).not.toContain(false)
    expect(report.after).toEqual(report.before)
    expect(report).toMatchObject({ mounted: 1000, retained: 0 })
    // The worker is alive meanwhile, so its heap moves by itself. `retained` is the exact check.
    expect(report.heapGrowth).toBeLessThan(3 * 1024 * 1024)
  },
)

describe('a handle', () => {
  const said = async (session: string) =>
    (await api.events(session, 'assistant/message')).map(({ data }) => data.text)

  test('creates, injects, sends and waits, and another resumes', async () => {
    expect(
      await lines('create by-line', 'inject aside', 'whenIdle', 'send one', 'send two', 'whenIdle'),
    ).toBe('ok')
    expect(await said('by-line')).toEqual(['You said: one', 'You said: two'])
    expect((await api.event('by-line', 'user/message')).data.content).toBe('aside')
    expect(await lines('resume by-line', 'steer three', 'whenIdle')).toBe('ok')
    expect((await api.event('by-line', 'turn/start', 3)).data.principal).toBe('line')
    expect(await lines('resume nobody', 'send one')).toEqual({ error: 'SESSION_NOT_FOUND' })
  })

  test('ends only its own wait when disposed of, and cancels when told to', async () => {
    await lines('create held', `send ${play(['effect', { text: 'held', gate: 'never' }])}`)
    await api.event('held', 'tool/start')
    expect(await lines('resume held', 'dispose')).toEqual({ error: 'AbortError' })
    expect(await api.events('held', 'turn/end')).toEqual([])
    expect(await lines('resume held', 'cancel', 'whenIdle')).toBe('ok')
    expect((await api.events('held', 'turn/end'))[0].data.reason).toBe('cancelled')
  })
})

describe("a plugin's own events", () => {
  test.each([
    ['of an undeclared type', { amount: 1, type: 'tally/undeclared' }, /ctx\.sessions\.define/],
    ["of the runtime's types", { amount: 1, type: 'turn/end' }, /turn\/end/],
    ['that break their schema', { amount: 0.5 }, /amount/],
  ])('are refused if %s', async (_, args, content) => {
    expect(await call('tally', args)).toMatchObject({
      isError: true,
      content: expect.stringMatching(content),
    })
  })

  test('are appended once, read and projected, and stay readable when the plugin is gone', async () => {
    const { session, text } = await api.run(
      play(['tally', { amount: 2 }], ['tally', { amount: 3 }]),
    )
    expect(text).toBe('1 make 2\n2 make 5')
    const projection = () => stack.api.send('GET', `/v1/sessions/${session}/projections/tally`)
    expect((await projection()).body).toEqual({ total: 5 })

    writeFileSync(stack.patchFile, '[]')
    await Promise.all(stack.replicas.map((replica) => replica.kill()))
    await stack.start(APART.flat())
    expect((await stack.api.events(session, 'tally/added')).map(({ data }) => data.amount)).toEqual(
      [2, 3],
    )
    expect(await projection()).toMatchObject({
      status: 404,
      body: { detail: expect.stringContaining('"tally"') },
    })
    expect((await stack.api.run('still there?', { session })).reason).toBe('completed')
  })
})
