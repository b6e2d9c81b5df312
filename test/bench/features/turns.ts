import { equal, match, ok } from 'node:assert/strict'
import { play } from '../../fixture/model.ts'
import { until } from '../../fixture/processes.ts'
import type { Attempt, Operation } from './operation.ts'
import { prose, type Tenant, times } from './tenant.ts'

export const TRIGGER_SECRET = 'a-secret-of-the-benchmark'

interface Turn {
  session: string
  content: string
  agent?: string
}

/** Runs a turn through every interface. */
function turn(t: Tenant, run: Turn, check: (text: string) => unknown): Attempt {
  const { session, content, agent = 'default' } = run
  return {
    http: () => t.api.run(content, run),
    sdk: () => t.sdk.run(run),
    cli: () => t.cli(['send', session, '--agent', agent], content),
    nats: () => t.runOverNats(run),
    sse: () => t.api.start(content, run).then(() => t.follow(session)),
    check: ({ text }) => check(text),
  }
}

/** Runs a turn whose one step calls the caller's tool `count` times. */
function callerTool(t: Tenant, session: string, count: number, output: string): Attempt {
  const tool = { name: 'look_up', inputSchema: { type: 'object' } }
  const content = play(
    Array.from({ length: count }, (_, n): [string, object] => [tool.name, { n }]),
  )
  const run = { id: session, session, content, tools: [tool] }
  const answer = ({ id }: any) => t.api.ok('POST', `/v1/calls/${id}`, { output })
  return {
    async http() {
      for (;;) {
        const reply = await t.api.run(content, run)
        if (reply.status === 'finished') return reply
        await Promise.all(reply.calls.map(answer))
      }
    },
    sdk: () => t.sdk.run({ ...run, tools: [{ ...tool, execute: () => output }] }),
    nats() {
      const answered = new Set<string>()
      return t.runOverNats(run, ({ calls = [] }) => {
        for (const { id } of calls) if (!answered.has(id)) t.publish('.call', { call: id, output })
        for (const { id } of calls) answered.add(id)
      })
    },
    check: ({ text }) => equal(text.split(output.slice(0, 50)).length - 1, count),
  }
}

const ask = (t: Tenant, text: string, session?: string) =>
  t.api.start(play(['effect', { text }]), { agent: 'careful', session })

export default [
  {
    name: 'Run a stored agent',
    sizes: [2, 100],
    unit: 'KB of its prompt',
    seed: (t, size) =>
      t.sdk.agent('mine').publish({ extends: 'default', prompt: prose(1000 * size) }),
    prepare: (t, size, session) =>
      turn(t, { session, content: 'Hello', agent: 'mine' }, (text) => {
        equal(text, 'You said: Hello')
        ok(JSON.stringify(t.stack.model.requests.at(-1)?.body.messages).length > 1000 * size)
      }),
  },
  {
    name: 'Start a job and read its output',
    sizes: [100, 20_000],
    unit: 'lines',
    prepare(t, size, session) {
      const job = { command: `seq ${size}`, description: 'count', run_in_background: true }
      const content = play(['bash', job], ['job_output', { job_id: 'job-1', wait: true }])
      // The job's end may steer the turn, so the log is checked and not the answer.
      return turn(t, { session, content }, async () => {
        const ended = await t.api.event(session, 'background-job/ended')
        equal(ended.data.status, 'exited')
        match(JSON.stringify(await t.api.events(session)), new RegExp(`\\\\n${size}\\\\n`))
      })
    },
  },
  {
    name: 'Write notes, and search them',
    sizes: [2, 20],
    unit: 'notes',
    prepare(t, size, session) {
      const write = (_: unknown, n: number): [string, object] => [
        'memory',
        { action: 'write', name: `note ${n}`, text: `${n ? '' : session} ${prose(1000)}` },
      ]
      const search = { action: 'search', query: session }
      const content = play(Array.from({ length: size }, write), ['memory', search])
      return turn(t, { session, content, agent: 'note-taker' }, (text) =>
        ok(text.includes(session)),
      )
    },
  },
  {
    name: "A caller's tool, by its output",
    sizes: [1, 500],
    unit: 'KB',
    prepare: (t, size, id) => callerTool(t, id, 1, prose(1000 * size)),
  },
  {
    name: "A caller's tool, by calls in a step",
    sizes: [3, 30],
    unit: 'calls',
    prepare: (t, size, id) => callerTool(t, id, size, prose(100)),
  },
  {
    name: "Allow a call, until the turn's end",
    sizes: [1, 100],
    unit: 'KB of arguments',
    async prepare(t, size, session) {
      const run = await ask(t, prose(1000 * size), session)
      const { id } = (await t.api.event(session, 'approval/asked')).data
      const allow = () => t.api.ok('POST', `/v1/approvals/${id}`, { decision: 'allow' })
      const outcome = () => t.finished(`/v1/runs/${run.id}`)
      return {
        http: () => allow().then(outcome),
        sdk: () => t.sdk.decide(id, { decision: 'allow' }).then(() => t.sdk.outcome(run.id)),
        cli: () => t.cli(['approve', id]).then(outcome),
        nats() {
          const finished = t.published(session, 'run/finished')
          t.publish('.approval', { approval: id, decision: 'allow' })
          return finished
        },
        sse: () => Promise.all([t.follow(session), allow()]),
        async check() {
          const [{ data }] = await t.api.events(session, 'tool/result')
          equal(data.isError, false)
        },
      }
    },
  },
  {
    name: 'List approvals',
    sizes: [10, 500],
    unit: 'approvals',
    async seed(t, size) {
      await times(size, () => ask(t, prose(200)))
      await until('the approvals', async () => (await t.sdk.inbox.count()).approvals === size)
    },
    prepare: (t, size) => ({
      http: () => t.all('/v1/approvals'),
      sdk: () => t.sdk.approvals(),
      cli: async () => (await t.cli(['approve'])).items,
      check: (items) => equal(items.length, size),
    }),
  },
  {
    name: 'Start a run that sleeps, then wait for it',
    sizes: [50, 750],
    unit: 'ms asleep',
    prepare(t, size, session) {
      const run = { session, content: play(['sleep', { seconds: size / 1000 }]) }
      return {
        ...turn(t, run, async () => ok(await t.api.event(session, 'tool/parked'))),
        http: async () => t.finished(`/v1/runs/${(await t.api.start(run.content, run)).id}`),
        sdk: async () => t.sdk.outcome((await t.sdk.start(run)).id),
      }
    },
  },
  {
    name: "A trigger, until its run's end",
    sizes: [2, 200],
    unit: 'KB',
    prepare(t, size, id) {
      const body = { id, text: prose(1000 * size) }
      const headers = { authorization: `Bearer ${TRIGGER_SECRET}` }
      return {
        async http() {
          const run = await t.api.ok('POST', '/triggers/alerts', body, headers)
          return t.finished(`/v1/runs/${run.id}`, t.stack.api)
        },
        check: ({ text }) => ok(text.includes(body.text)),
      }
    },
  },
] satisfies Operation[]
