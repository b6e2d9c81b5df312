import { SERVICES } from '@drover/contracts/ids'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { obey, play } from '../../test/fixture/model.ts'
import { until } from '../../test/fixture/processes.ts'
import { type Stack, startStack, TEST_TOOLS } from '../../test/fixture/stack.ts'

const plugin = (body: string) => `import { defineTool, z } from 'drover-harness/plugin'
  export const service = 'tool-executor'
  export const inject = ['tools']
  export function apply(ctx) { ${body} }`
const tool = (name: string, result: string) =>
  `ctx.tools.register(defineTool({ name: '${name}', description: '', input: z.object({}), execute: (_, call) => (${result}) }))`

const files = {
  'whoami.ts': plugin(
    tool('whoami', '{ principal: call.principal, metadata: call.metadata, sandbox: call.sandbox }'),
  ),
  'deploy.ts': plugin(tool('deploy', "'deployed'")),
  'die.ts': `export const service = 'session-store'
    export function apply(ctx) {
      ctx.on('store/committed', ({ events, after }) => {
        if (after.info.metadata?.dies && events[0]?.type === 'subagent/merged') process.kill(process.pid, 'SIGKILL')
      })
    }`,
  'rules.ts': plugin(`
    ctx.tools.restrict({ deny: ['idempotent_effect'] })
    ctx.tools.guard((call) => (call.arguments.text === 'forbidden' ? 'the word is forbidden' : undefined))`),
}

const agents = {
  strict: {
    tools: { deny: ['parallel_effect'], ask: ['effect'] },
    sandbox: { mode: 'read-only' },
    plugins: [{ name: './rules.ts' }],
  },
  mighty: {
    description: 'Does anything.',
    prompt: 'You are mighty.',
    tools: { add: ['web_fetch'] },
    sandbox: { network: ['example.com'] },
    plugins: [{ name: './deploy.ts' }],
  },
  prepared: { setup: { command: 'seq 9 > list; touch old; echo ran >> runs' } },
  thrifty: { budget: { tokens: 4000 } },
}

let stack: Stack

beforeAll(async () => {
  const rows = Object.entries(agents).map(([id, config]) => ({
    id,
    name: 'drover-harness/agent',
    config,
  }))
  const patch = [
    TEST_TOOLS,
    { insert: [...rows, { id: 'whoami', name: './whoami.ts' }, { id: 'die', name: './die.ts' }] },
    { id: 'worker', config: { slots: 4 } },
  ]
  stack = await startStack({ files, patch })
})
afterEach(() => {
  stack.model.script = obey
})
afterAll(() => stack?.stop())

const delegate = (prompt: string, more = {}): [string, object] => [
  'subagent',
  { description: 'A task', prompt, ...more },
]
const childOf = async (session: string) =>
  (await stack.api.event(session, 'tool/parked')).data.detail.session
const resultsOf = async (session: string) =>
  (await stack.api.events(session, 'tool/result')).map(({ data }) => data)
const requestFor = (prompt: string) =>
  stack.model.requests.findLast((request) => request.prompt === prompt)!.body
const toolsFor = (prompt: string): string[] =>
  requestFor(prompt).tools.map((offered) => offered.function.name)
const pending = (kind: string, session: string) =>
  until(kind, async () => (await stack.api.ok('GET', `/v1/${kind}?session=${session}`)).items[0])

async function restart() {
  await stack.replica('api').kill()
  await stack.start(SERVICES)
}

describe('a subagent', () => {
  test('sees only its prompt, and its answer and usage go to its parent', async () => {
    const outcome = await stack.api.run(play(delegate('Count the sheep')))
    expect(outcome).toMatchObject({
      text: 'You said: Count the sheep',
      usage: { inputTokens: 30, outputTokens: 15 },
    })
    expect(
      requestFor('Count the sheep').messages.filter(({ role }) => role !== 'system'),
    ).toHaveLength(1)
    expect(
      (await stack.api.ok('GET', `/v1/sessions/${await childOf(outcome.session)}`)).parent,
    ).toBe(outcome.session)
  })

  test('that reports, ticks its todo and signs off gives its parent the report', async () => {
    const calls = [{ name: 'todo_write', arguments: { todos: [] } }]
    stack.model.script = (request) => {
      if (request.prompt !== 'Audit it') return obey(request)
      return request.body.messages.at(-1)?.role === 'tool'
        ? { text: 'See my report above.' }
        : { text: 'Line 7 leaks.', calls }
    }
    const { text } = await stack.api.run(play(delegate('Audit it', { fork: true })))
    expect(text).toBe('Line 7 leaks.\n\nSee my report above.')
  })

  test("that is forked sees all that its parent saw, the parent's open turn included", async () => {
    const { session } = await stack.api.run('Remember 42')
    const script = play(['echo', { text: 'found' }], delegate('Carry on', { fork: true }))
    expect((await stack.api.run(script, { session })).text).toBe('found\nYou said: Carry on')
    const seen = requestFor('Carry on').messages.filter(
      ({ role }) => role === 'user' || role === 'tool',
    )
    expect(seen.map(({ content }) => content)).toEqual([
      'Remember 42',
      script,
      'found',
      expect.stringContaining('You are now a subagent'),
      'Carry on',
    ])
  })

  test("works for its parent's caller, in its parent's workspace", async () => {
    const asked = { metadata: { ticket: 7 } }
    const direct = await stack.api.run(play(['whoami']), asked)
    expect(JSON.parse(direct.text)).toMatchObject({ ...asked, principal: expect.any(String) })
    expect((await stack.api.run(play(delegate(play(['whoami']))), asked)).text).toBe(direct.text)
    const { session } = await stack.api.run(
      play(delegate(play(['write', { file_path: 'note', content: 'from below' }]))),
    )
    expect(await (await stack.api.fetch('GET', `/v1/sessions/${session}/files/note`)).text()).toBe(
      'from below',
    )
  })

  test('that fails is an error for its parent, which goes on', async () => {
    stack.model.script = (request) => (request.prompt === 'Fail' ? { status: 400 } : obey(request))
    const { reason, session } = await stack.api.run(
      play([delegate('Fail'), delegate('Hello', { agent: 'strict' })]),
    )
    expect(reason).toBe('completed')
    expect((await resultsOf(session)).map(({ code }) => code).sort()).toEqual([
      'INVALID_ARGUMENTS',
      'SUBAGENT_FAILED',
    ])
  })

  test('nests three deep, and no deeper', async () => {
    const nest = (depth: number): string =>
      depth === 0 ? 'Bottom' : play(delegate(nest(depth - 1)))
    expect((await stack.api.run(nest(3))).text).toBe('You said: Bottom')
    expect(toolsFor('Bottom')).not.toContain('subagent')
    expect((await stack.api.run(nest(4))).text).toContain('There is no tool "subagent"')
  })

  test('is cancelled with its parent, down to the tool that its own subagent runs', async () => {
    const run = await stack.api.start(
      play(delegate(play(delegate(play(['effect', { text: 'deep', gate: 'never' }]))))),
    )
    await until('the effect', () => stack.effects().includes('deep'))
    await stack.api.ok('POST', `/v1/sessions/${run.session}/cancel`)
    const child = await childOf(run.session)
    for (const session of [run.session, child, await childOf(child)])
      expect((await stack.api.event(session, 'turn/end')).data.reason).toBe('cancelled')
  })

  test("stops at its share of its parent's budget", async () => {
    const usage = { prompt_tokens: 900, completion_tokens: 0 }
    const delta = {
      tool_calls: [{ index: 0, id: 'a', function: { name: 'echo', arguments: '{"text":"more"}' } }],
    }
    const costly = `data: ${JSON.stringify({ choices: [{ delta, finish_reason: 'tool_calls' }], usage })}\n\ndata: [DONE]\n\n`
    stack.model.script = (request) =>
      request.prompt === 'Spend'
        ? void request.response.writeHead(200, { 'content-type': 'text/event-stream' }).end(costly)
        : obey(request)
    const {
      reason,
      usage: spent,
      session,
    } = await stack.api.run(play([delegate('Spend'), delegate('Spend')]), { agent: 'thrifty' })
    expect((await resultsOf(session)).map(({ content }) => /\(budget/.test(content))).toEqual([
      true,
      true,
    ])
    // A budget is checked before each request, so each child's third takes it past its half.
    expect([reason, spent.inputTokens]).toEqual(['budget', 10 + 2 * 3 * 900])
  })
})

describe('a subagent of another agent, below one like itself', () => {
  const below = (prompt: string) => play(delegate(play(delegate(prompt)), { agent: 'mighty' }))

  test('has its own prompt, but is offered no tool that an ancestor lacks', async () => {
    await stack.api.run(below('Show me'), { agent: 'strict' })
    expect(requestFor(below('Show me')).messages[0].content).toContain('- mighty: Does anything.')
    expect(requestFor('Show me').messages[0].content).toContain('You are mighty.')
    expect(toolsFor('Show me')).toEqual(toolsFor(below('Show me')))
    await stack.api.run('On my own', { agent: 'mighty' })
    expect(toolsFor('On my own')).toEqual(
      expect.arrayContaining(['deploy', 'web_fetch', 'parallel_effect', 'idempotent_effect']),
    )
  })

  test("is bound by its ancestors' guards and sandbox", async () => {
    const { text } = await stack.api.run(below(play(['echo', { text: 'forbidden' }], ['whoami'])), {
      agent: 'strict',
    })
    const [denial, identity] = text.split('\n')
    expect(denial).toContain('the word is forbidden')
    expect(JSON.parse(identity).sandbox).toEqual({ mode: 'read-only', network: [] })
  })

  test("needs its ancestors' approvals, which are listed under the root", async () => {
    const run = await stack.api.start(below(play(['effect', { text: 'approved' }])), {
      agent: 'strict',
    })
    const approval = await pending('approvals', run.session)
    expect(stack.effects()).not.toContain('approved')
    expect((await stack.api.ok('GET', `/v1/runs/${run.id}`)).status).toBe('waiting')
    await stack.api.ok('POST', `/v1/approvals/${approval.id}`, { decision: 'allow' })
    expect((await stack.api.outcome(run.id)).text).toBe('approved')
  })
})

describe('an isolated subagent', () => {
  const bash = (command: string): [string, object] => ['bash', { command }]
  const isolated = (command: string, more = {}) =>
    delegate(play(bash(command)), { isolated: true, ...more })
  const gated = (command: string, gate: string) =>
    delegate(play(bash(command), ['idempotent_effect', { text: gate, gate }]), { isolated: true })
  const reached = (gate: string) => until(gate, () => stack.effects().includes(gate))
  const file = async (session: string, path: string) => {
    const response = await stack.api.fetch('GET', `/v1/sessions/${session}/files/${path}`)
    return response.ok ? response.text() : response.status
  }

  test("starts from the parent's prepared files, and edits of one file are merged by line", async () => {
    const children = [
      isolated('sed -i s/^1$/one/ list; echo a > a; rm old'),
      isolated('sed -i s/^9$/nine/ list; mkdir -p d/e; ln -s ../a d/link', { fork: true }),
      isolated('cat list >/dev/null'),
    ]
    const { session } = await stack.api.run(play(children, bash('cat list d/link runs; ls . d')), {
      agent: 'prepared',
    })
    const results = (await resultsOf(session)).map(({ content }) => content)
    expect(results.pop()).toBe(
      'one\n2\n3\n4\n5\n6\n7\n8\nnine\na\nran\n.:\na\nd\nlist\nruns\n\nd:\ne\nlink\n',
    )
    expect(results.map((text) => text.split('\n').at(-1)).sort()).toEqual([
      '[It changed no files.]',
      '[Its changes were merged into your workspace.]',
      '[Its changes were merged into your workspace.]',
    ])
    const { patch } = await stack.api.ok('GET', `/v1/sessions/${session}/turns/1/diff`)
    expect(patch).toMatch(/\+one.*\+nine/s)
  })

  test('hands its side of each conflict to the parent', async () => {
    const change = 'echo child > same; rm gone; mkdir kind; echo inner > kind/f; echo once >> log'
    const { id, session } = await stack.api.start(
      play(bash('echo base | tee same gone log'), gated(change, 'conflict')),
    )
    await reached('conflict')
    expect(await file(session, 'log')).toBe('base\n')
    for (const path of ['same', 'gone', 'kind'])
      await stack.api.ok('PUT', `/v1/sessions/${session}/files/${path}`, 'parent\n', {
        'content-type': 'application/octet-stream',
      })
    stack.open('conflict')
    const { text } = await stack.api.outcome(id)
    expect(text).toContain('- "gone", which it deleted\n- "kind/f"\n- "same"\n')

    const folder = `.subagent-conflicts/${await childOf(session)}`
    const paths = ['same', 'gone', 'kind', 'log', `${folder}/same`, `${folder}/kind/f`]
    expect(await Promise.all(paths.map((path) => file(session, path)))).toEqual(
      ['parent', 'parent', 'parent', 'base\nonce', 'child', 'inner'].map((line) => `${line}\n`),
    )
  })

  const REPOSITORY = 'git init -qb main; echo 0 > base; git add .; git commit -qm base'
  const commit = (name: string) => `echo 1 > ${name}; git add .; git commit -qm ${name}`
  const STATE = 'git fsck --no-dangling; git status --short; git log --format=%s'

  test('that commits leaves a clean repository, although its sibling refreshed the index', async () => {
    const children = [isolated('touch base; git status'), gated(commit('a'), 'refreshed')]
    const { id, session } = await stack.api.start(play(bash(REPOSITORY), children, bash(STATE)))
    await stack.api.event(session, 'subagent/merged')
    stack.open('refreshed')
    await stack.api.outcome(id)
    expect((await resultsOf(session)).at(-1).content).toBe('a\nbase\n')
  })

  test('that commits after its sibling did leaves its commits under a ref of their own', async () => {
    const children = [
      isolated(`${commit('a')}; git gc -q`),
      gated(`git switch -qc topic; ${commit('b')}; git gc -q`, 'committed'),
    ]
    const check = `${STATE}; git branch; git log --format=%s --glob='refs/subagents/*'`
    const { id, session } = await stack.api.start(play(bash(REPOSITORY), children, bash(check)))
    await stack.api.event(session, 'subagent/merged')
    stack.open('committed')
    expect((await stack.api.outcome(id)).text).toMatch(/are at "refs.subagents.[^"]+heads.topic"\./)
    expect((await resultsOf(session)).at(-1).content).toBe('?? b\na\nbase\n* main\nb\nbase\n')
  })

  test('is merged once if the store dies between the merge and the answer', async () => {
    const { id, session } = await stack.api.start(
      play(isolated('echo once >> log'), bash('cat log')),
      { metadata: { dies: true } },
    )
    await stack.replica('api').exited
    await stack.start(SERVICES)
    expect((await stack.api.outcome(id)).text).toMatch(/merged into your workspace.]\nonce\n$/)
    expect(await stack.api.events(session, 'subagent/merged')).toHaveLength(1)
  })

  test('that is cancelled keeps its changes to itself', async () => {
    const { id, session } = await stack.api.start(play(gated('echo half > work', 'never')))
    await reached('never')
    await stack.api.ok('POST', `/v1/sessions/${session}/cancel`, {})
    const child = await childOf(session)
    await Promise.all([stack.api.outcome(id), stack.api.outcome(child)])
    expect([await file(session, 'work'), await file(child, 'work')]).toEqual([404, 'half\n'])
  })
})

const questions = [
  {
    question: 'Which colours?',
    options: [{ label: 'red' }, { label: 'blue' }],
    multi_select: true,
  },
  { question: 'Why?' },
]

test('a parent with 50 subagents finishes on 4 slots, and a question keeps waiting, across a kill of every service', async () => {
  const asking = await stack.api.start(play(delegate(play(['ask_user_question', { questions }]))))
  const question = await pending('questions', asking.session)
  expect(question.questions).toEqual(questions)

  const names = Array.from({ length: 50 }, (_, index) => `child ${index}`)
  const tasks = names.map((text) => play(['idempotent_effect', { text, gate: 'restarted' }]))
  const run = await stack.api.start(play(tasks.map((task) => delegate(task))))
  await until(
    'the pool to be full',
    () => stack.effects().filter((line) => names.includes(line)).length >= 4,
  )
  await restart()
  stack.open('restarted')

  expect(await stack.api.outcome(run.id)).toMatchObject({
    reason: 'completed',
    text: names.join('\n'),
  })
  const { items } = await stack.api.ok('GET', '/v1/sessions?limit=1000')
  const children = items.filter(({ parent }) => parent === run.session)
  expect(children).toHaveLength(50)
  for (const { id } of children) expect(await stack.api.events(id, 'turn/start')).toHaveLength(1)

  const answer = (answers: unknown[]) =>
    stack.api.send('POST', `/v1/questions/${question.id}`, { answers })
  expect((await answer(['red'])).body.detail).toContain('one for each question')
  expect((await answer([['red', 'blue'], null])).status).toBe(200)
  expect((await answer([['red', 'blue'], null])).status).toBe(200)
  expect((await answer(['green', null])).body.code).toBe('ALREADY_DECIDED')
  expect((await stack.api.outcome(asking.id)).text).toMatch(
    /^Q: Which colours\?\nA: red, blue\n\nQ: Why\?\nA: \(No answer/,
  )
  expect((await stack.api.ok('GET', '/v1/questions')).items).toEqual([])
})
