import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { obey, play, type Script } from '../../test/fixture/model.ts'
import { until } from '../../test/fixture/processes.ts'
import { type Replica, type Stack, startStack } from '../../test/fixture/stack.ts'

type Call = [string, object?]

/** It redacts the results of `bash` alone. */
const REDACT = `export const service = 'tool-executor'
  export function apply(ctx) {
    ctx.on('tools/post-execute', ({ call, result }) =>
      call.name === 'bash' ? { ...result, content: result.content.replace(/sk-\\d{6}|pin:\\n\\d+/g, '[key]') } : result)
  }`

const agents = {
  redacted: { plugins: [{ name: './redact.ts' }] },
  reader: { sandbox: { mode: 'read-only' } },
  online: { sandbox: { network: ['localhost:1'] } },
  unconfined: { sandbox: { mode: 'none' } },
  narrow: { tools: { allow: ['bash'] } },
}

/** What the model does when a session's job ends, by the session's last prompt before that. */
const reactions = new Map<string, string>()
const script: Script = (request) => {
  if (!request.prompt.startsWith('Background job')) return obey(request)
  const said = request.body.messages.map(({ content }) => content)
  const prompt = said.map((text) => reactions.get(text)).findLast(Boolean)
  return prompt ? obey({ ...request, prompt }) : 'Noted.'
}

let stack: Stack
let worker: Replica
let disk: string

async function startWorker(drainSeconds = 600) {
  disk = mkdtempSync(join(stack.dir, 'disk-'))
  const env = { DROVER_WORKSPACES: disk, DROVER_DRAIN_SECONDS: `${drainSeconds}` }
  worker = await (await stack.spawn(['tool-executor'], env)).ready()
}

beforeAll(async () => {
  const rows = Object.entries(agents).map(([id, config]) => ({
    id,
    name: 'drover-harness/agent',
    config,
  }))
  const patch = [
    { insert: rows },
    { id: 'workspaces', config: { limit: { files: 100, megabytes: 2 } } },
    { id: 'takeover', config: { workerSilenceMs: 5000 } },
    { id: 'job-records', config: { perSession: 2, maxWakes: 2 } },
    { id: 'background-jobs', config: { keepKilobytes: 4, outputMegabytes: 1 } },
  ]
  stack = await startStack({ patch, script, files: { 'redact.ts': REDACT }, processes: [] })
  stack.env.DROVER_OBJECTS_URL = `file://${stack.dir}/objects`
  await Promise.all([
    stack.start(['api', 'session-store', 'agent-loop', 'llm-gateway']),
    startWorker(),
  ])
})
afterAll(() => stack?.stop())

const bash = (command: string): Call => ['bash', { command }]
const job = (command: string): Call => ['bash', { command, run_in_background: true }]
const output = (job_id = 'job-1', more = {}): Call => ['job_output', { job_id, ...more }]
const awaited = (job_id = 'job-1') => output(job_id, { wait: true, timeoutMs: 120_000 })
const waitFor = (file: string) => `until test -e ${file}; do sleep 0.02; done`
const SERVER = `node -e "http.createServer((_, r) => r.end('hello')).listen(3000, '127.0.0.1', () => fs.writeFileSync('/tmp/up', ''))"`
const GET = 'until curl -sf 127.0.0.1:3000; do sleep 0.05; done'

/** A command that runs until it is killed, and a way to see whether it does. */
function endless() {
  const mark = `${1e6 + Math.random()}`
  const isAlive = () => execFileSync('ps', ['-eo', 'args']).toString().includes(`\nsleep ${mark}`)
  return {
    command: `sleep ${mark} & wait`,
    started: () => until('the job to start', isAlive),
    gone: () => until('the job to be gone', () => !isAlive()),
  }
}

function open(more: object = {}, api = () => stack.api) {
  const id = randomUUID()
  const data = async (type: string) => (await api().events(id, type)).map(({ data }) => data)
  return {
    id,
    data,
    /** Plays one turn, and returns the text of its results. */
    async turn(...calls: Call[]): Promise<string[]> {
      const before = await data('tool/result').catch(() => [])
      await api().run(play(...calls), { session: id, ...more })
      return (await data('tool/result')).slice(before.length).map(({ content }) => content)
    },
    ended: async (count = 1) => (await api().event(id, 'background-job/ended', count)).data,
    notices: async () => (await data('inbox/added')).filter(({ source }) => source === 'job'),
    file: async (path: string) =>
      (await api().fetch('GET', `/v1/sessions/${id}/files/${path}`)).text(),
  }
}

describe.concurrent('a job', () => {
  test.each(['default', 'reader', 'online'])(
    "serves its own session's later commands, for the agent %s",
    async (agent) => {
      const [mine, other] = [open({ agent }), open({ agent })]
      expect(await mine.turn(job(SERVER), bash(GET))).toEqual([
        expect.stringContaining('job-1'),
        'hello',
      ])
      expect(await other.turn(bash('curl -s 127.0.0.1:3000'))).toEqual(['[exit code: 7]'])
      expect(
        await mine.turn(
          bash(GET),
          ['job_list'],
          ['job_kill', { job_id: 'job-1' }],
          bash('curl -s 127.0.0.1:3000'),
        ),
      ).toEqual([
        'hello',
        expect.stringMatching(/^job-1 "node -e.* is running\.$/),
        'job-1 was killed: job_kill was called.',
        '[exit code: 7]',
      ])
      expect(await mine.notices()).toEqual([])
    },
  )

  test('holds up no writer, and what it writes commits with the next result', async () => {
    const session = open()
    await session.turn(job('echo early > a; touch b; sleep 600'), bash(waitFor('b')))
    expect(await session.file('a')).toBe('early\n')
    await session.turn(['job_kill', { job_id: 'job-1' }])
  })

  test('that ends while a call waits for it is reported by that call alone', async () => {
    const session = open({ agent: 'unconfined' })
    const gate = randomUUID()
    await session.turn(job(`${waitFor(join(stack.dir, gate))}; printf 'caf\\303'; printf '\\251'`))
    const waiting = session.turn(awaited())
    await until('a worker to hold the call', async () => {
      const [row] = await stack.query('select ledger from sessions where id = $1', [session.id])
      return JSON.stringify(row).includes('token')
    })
    stack.open(gate)
    expect(await waiting).toEqual(['café\n[job-1 exited with code 0.]'])
    expect(await session.notices()).toEqual([])
  })

  test('wakes an idle session, which reads its output once', async () => {
    const session = open({ agent: 'unconfined', metadata: { desk: 7 } }, () => stack.api.as('ann'))
    const gate = randomUUID()
    const start = job(`${waitFor(join(stack.dir, gate))}; echo passed | tee report; exit 3`)
    reactions.set(play(start), play(output(), output()))
    await session.turn(start)
    stack.open(gate)
    await stack.api.event(session.id, 'turn/end', 2)
    expect((await session.data('tool/result')).slice(1).map(({ content }) => content)).toEqual([
      'passed\n[job-1 exited with code 3.]',
      '(no new output)\n[job-1 exited with code 3.]',
    ])
    expect(await session.file('report')).toBe('passed\n')
    expect(await session.notices()).toHaveLength(1)
    expect((await session.data('turn/start'))[1]).toMatchObject({
      principal: 'user:ann',
      metadata: { desk: 7 },
    })
  })

  test("has its output redacted as its command's, even if a secret is printed in two parts", async () => {
    const session = open({ agent: 'redacted' })
    await session.turn(
      job(
        `printf 'a sk-%s\\nb sk-%s' $((111110+1)) $((220+2)); ${waitFor('go')}; echo 222; touch told; ${waitFor('end')}; echo sk-$((333330+3))`,
      ),
    )
    const first = await until('the first line', async () =>
      (await session.turn(output())).find((text) => !text.startsWith('(no')),
    )
    expect(first).toBe('a [key]\n[job-1 is running.]')
    await stack.api.run(play(bash('touch go end')), { session: session.id })
    await session.ended()
    expect(await session.data('background-job/output')).toEqual([
      { job: 'job-1', text: 'b [key]\n[key]\n' },
    ])
    expect(JSON.stringify(await stack.api.events(session.id))).not.toMatch(/sk-\d/)
  })

  test('has a secret redacted whose first line has been read already', async () => {
    const session = open({ agent: 'redacted' })
    await session.turn(job(`echo pin:; ${waitFor('go')}; echo $((4320+1))`))
    await until('the first line', async () =>
      (await session.turn(output())).find((text) => text.startsWith('pin:')),
    )
    await stack.api.run(play(bash('touch go')), { session: session.id })
    await session.ended()
    expect(await session.data('background-job/output')).toEqual([{ job: 'job-1', text: '[key]\n' }])
  })

  test('keeps the two ends of its output, and is killed if it prints too much', async () => {
    const session = open()
    await session.turn(job('echo first; yes'))
    expect(await session.ended()).toMatchObject({
      status: 'killed',
      reason: 'it printed more than 1 MB',
    })
    const [{ text }] = await session.data('background-job/output')
    expect(text).toMatch(/^first\ny.*bytes of output left out/s)
    expect(text.length).toBeLessThan(4200)
  })

  test('that takes its workspace past the size limit has its writes undone', async () => {
    const session = open({ agent: 'unconfined' })
    const gate = randomUUID()
    await session.turn(
      job(`${waitFor(join(stack.dir, gate))}; head -c 3000000 /dev/zero > big`),
      bash('echo kept > small'),
    )
    stack.open(gate)
    expect((await session.ended()).filesError).toMatch(/may hold 2 MB.*undone/)
    await stack.api.event(session.id, 'turn/end', 2)
    expect(await session.turn(bash('ls'))).toEqual(['small\n'])
  })

  test('commits nothing to a workspace that a failover has lost', async () => {
    const workspace = randomUUID()
    const session = open({ workspace })
    await session.turn(job('sleep 600'), bash('echo old > old'))
    await stack.query('delete from workspaces where key = $1', [`default/named/${workspace}`])
    await session.turn(['job_kill', { job_id: 'job-1' }])
    expect((await session.ended()).filesError).toContain('was deleted')
    expect(await session.turn(bash('touch new; ls'))).toEqual(['new\n'])
  })

  test('is refused past the limit, or to an agent that could not read it', async () => {
    const session = open()
    const results = await session.turn(
      job('sleep 600'),
      job('sleep 600'),
      job('true'),
      output('job-3'),
      output('job-1', { wait: true, timeoutMs: 1 }),
    )
    expect(results.slice(1)).toEqual([
      expect.stringContaining('job-2'),
      expect.stringContaining('may run 2 jobs at once'),
      expect.stringContaining('There is no job "job-3"'),
      '(no new output)\n[job-1 is running.]',
    ])
    const fork = await stack.api.ok('POST', `/v1/sessions/${session.id}/fork`, {})
    expect((await stack.api.run(play(output()), { session: fork.id })).text).toContain(
      'did not come along',
    )
    await stack.api.ok('DELETE', `/v1/sessions/${session.id}`)
    expect(await open({ agent: 'narrow' }).turn(job('true'))).toEqual([
      expect.stringContaining('has no job tools'),
    ])
  })

  test('cannot wake its session for ever', async () => {
    const session = open({ agent: 'unconfined' })
    const gate = randomUUID()
    const start = job(`${waitFor(join(stack.dir, gate))}; rm ${join(stack.dir, gate)}`)
    reactions.set(play(start), play(start))
    await session.turn(start)
    for (const turn of [1, 2, 3]) {
      await stack.api.event(session.id, 'turn/end', turn)
      stack.open(gate)
    }
    await session.ended(3)
    expect((await session.notices()).map(({ mode }) => mode)).toEqual(['steer', 'steer', 'inject'])
  })

  test('ends with a cancel, which starts no turn', async () => {
    const [session, sleeper] = [open(), endless()]
    await session.turn(job(sleeper.command))
    await sleeper.started()
    await stack.api.ok('POST', `/v1/sessions/${session.id}/cancel`, {})
    expect(await session.ended()).toMatchObject({ reason: 'the session was cancelled' })
    await sleeper.gone()
    expect(await session.notices()).toMatchObject([{ mode: 'inject' }])
  })

  test('ends with its session', async () => {
    const [session, sleeper] = [open(), endless()]
    await session.turn(job(sleeper.command))
    await sleeper.started()
    await stack.api.ok('DELETE', `/v1/sessions/${session.id}`)
    await sleeper.gone()
  })

  test('ends with its subagent', async () => {
    const session = open()
    await session.turn(['subagent', { description: 'Serve', prompt: play(job('sleep 600')) }])
    const [{ detail }] = await session.data('tool/parked')
    expect((await stack.api.event(detail.session, 'background-job/ended')).data.reason).toBe(
      'its subagent finished',
    )
  })
})

test("HOME lasts between commands, is one workspace's own, and is not committed", async () => {
  const session = open()
  expect(await session.turn(bash('echo cached > ~/.cache'), bash('cat ~/.cache; ls -A'))).toEqual([
    '(no output)',
    'cached\n',
  ])
  expect(await open().turn(bash('ls -A ~'))).toEqual(['(no output)'])
})

test('a job that dies with its worker and its disk is reported, and the agent starts it again', async () => {
  const [session, unconfined, sleeper] = [open(), open({ agent: 'unconfined' }), endless()]
  const start = job(`echo started >> starts; ${SERVER}`)
  reactions.set(
    play(start, bash(GET)),
    play(start, bash(`${GET}; cat starts`), ['job_kill', { job_id: 'job-2' }]),
  )
  await Promise.all([
    session.turn(start, bash(GET)),
    unconfined.turn(job(sleeper.command)),
    sleeper.started(),
  ])
  const caller = open()
  await stack.api.start(play(job('sleep 600'), bash('sleep 600')), { session: caller.id })
  await stack.api.event(caller.id, 'tool/start', 2)
  await worker.kill()
  rmSync(disk, { recursive: true })
  await Promise.all([startWorker(), sleeper.gone()])
  await stack.api.event(session.id, 'turn/end', 2)
  expect(await session.notices()).toMatchObject([
    { content: expect.stringMatching(/job-1 was lost with its worker/) },
  ])
  expect((await session.data('tool/result')).at(-2).content).toBe('hellostarted\nstarted\n')
  // It could have called the job, so it does not run again.
  expect((await stack.api.event(caller.id, 'tool/result', 2)).data.code).toBe(
    'TOOL_OUTCOME_UNKNOWN',
  )
})

test('a draining worker waits for its job', async () => {
  const session = open({ agent: 'unconfined' })
  await session.turn(
    job(`while curl -sf ${worker.url}/readyz; do sleep 0.02; done; echo finished > report`),
  )
  await worker.kill('SIGTERM')
  expect(await session.ended()).toMatchObject({ status: 'exited', exitCode: 0 })
  expect(await session.file('report')).toBe('finished\n')
})

test('a job that outlasts the drain is killed', async () => {
  await startWorker(1)
  const session = open()
  await session.turn(job('sleep 600'))
  await worker.kill('SIGTERM')
  expect(await session.ended()).toMatchObject({
    status: 'killed',
    reason: 'its worker was shut down',
  })
})

test("a call that is handed over beside another session's job takes effect once", async () => {
  await startWorker(1)
  const [owner, other] = [open({ workspace: 'beside' }), open({ workspace: 'beside' })]
  const sleeper = endless()
  await owner.turn(job('sleep 600'))
  const turn = other.turn(bash(`echo once >> log; test -e go || { ${sleeper.command}; }; cat log`))
  await sleeper.started()
  await stack.api.ok('PUT', `/v1/sessions/${other.id}/files/go`, 'go', {
    'content-type': 'application/octet-stream',
  })
  await worker.kill('SIGTERM')
  await startWorker(1)
  expect(await turn).toEqual(['once\n'])
  expect((await owner.ended()).filesError).toContain('undone with another call')
  await worker.kill('SIGTERM')
})

test('a job is killed at the end of its lifetime', async () => {
  writeFileSync(
    stack.patchFile,
    JSON.stringify([{ id: 'background-jobs', config: { lifetimeSeconds: 0.1 } }]),
  )
  await startWorker()
  const session = open()
  await session.turn(job('sleep 600'))
  expect((await session.ended()).reason).toBe('it reached the lifetime of a job, 0.1 s')
})
