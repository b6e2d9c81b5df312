import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import type { Api } from '../fixture/api.ts'
import { play } from '../fixture/model.ts'
import { freePort, Process, until } from '../fixture/processes.ts'
import { serveProject } from '../fixture/project.ts'
import { type S3, startS3 } from '../fixture/s3.ts'
import { MAIN, type Replica, type Stack, startStack } from '../fixture/stack.ts'

const TOKEN = 'repo-token-7d02c6aa'
const MB = 2 ** 20

let s3: S3
let project: Awaited<ReturnType<typeof serveProject>>
let stack: Stack
let api: Api
/** The workers, by their disks. */
const workers = new Map<string, Replica>()

async function addWorker(): Promise<Replica> {
  const disk = join(stack.dir, `disk-${crypto.randomUUID()}`)
  const env = { DROVER_WORKSPACES: disk, DROVER_POOL: 'default', DROVER_DRAIN_SECONDS: '0.01' }
  const worker = await stack.spawn(['tool-executor'], env)
  workers.set(disk, worker)
  return worker
}

/** Kills a worker, deletes its disk, and starts another. Returns the time of the kill. */
async function destroy(disk: string): Promise<number> {
  const killedAt = Date.now()
  await workers.get(disk)!.kill()
  workers.delete(disk)
  rmSync(disk, { recursive: true, force: true, maxRetries: 10 })
  await addWorker()
  return killedAt
}

const allReady = () => Promise.all([...workers.values()].map((worker) => worker.ready()))

beforeAll(async () => {
  ;[s3, project] = await Promise.all([startS3(), serveProject(TOKEN)])
  const { host } = project
  const install = `npm install --registry=http://${host} --noproxy=none --no-audit --no-fund --no-update-notifier`
  const agents = {
    builder: {
      setup: {
        command: `git clone -q http://me:$REPO_TOKEN@${host}/shop .; ${install}; echo setup >> log`,
        network: [host],
        credentials: ['REPO_TOKEN'],
      },
    },
    online: { sandbox: { network: [host] } },
    audited: {},
    cramped: { pool: 'cramped', sandbox: { mode: 'none' } },
  }
  stack = await startStack({
    processes: [['session-store', 'agent-loop', 'llm-gateway', 'api']],
    env: { ...s3.env, REPO_TOKEN: TOKEN },
    patch: [
      {
        insert: [
          { id: 'pauses', name: join(import.meta.dirname, 'plugins/pauses.ts') },
          ...Object.entries(agents).map(([id, config]) => ({
            id,
            name: 'drover-harness/agent',
            config,
          })),
        ],
      },
      { id: 'workspaces', config: { limit: { megabytes: 24, files: 1000 } } },
      { id: 'workspace-access', config: { cacheLimit: { megabytes: 16 } } },
    ],
  })
  api = stack.api
  await Promise.all([addWorker(), addWorker(), addWorker()])
  await allReady()
})
afterAll(async () => {
  project?.stop()
  await stack?.stop()
  await s3?.stop()
})

type Call = [string, object]
const bash = (command: string): Call => ['bash', { command }]
/** A command that changes files, and then runs until `pass` opens its gate. */
const gated = (gate: string, command: string): Call =>
  bash(`${command}; touch ${gate}; while test -e ${gate}; do sleep 0.02; done`)
const cached = (name: string) => globSync(join(stack.dir, 'disk-*/.cache/*/*/files', name))
const diskOf = (path: string) => path.slice(0, path.indexOf('/.cache'))
const linesOf = (file: string) =>
  existsSync(join(stack.dir, file))
    ? readFileSync(join(stack.dir, file), 'utf8').trimEnd().split('\n')
    : []

/** Waits until a command is at its gate, and returns the gate's path. */
const atGate = (gate: string, except?: string) =>
  until(`a command at ${gate}`, () => cached(gate).find((path) => path !== except))
const pass = async (gate: string, except?: string) => rmSync(await atGate(gate, except))

const create = async (id: string, more = {}): Promise<string> =>
  (await api.ok('POST', '/v1/sessions', { id, ...more })).id
async function turn(session: string, ...calls: Call[]): Promise<any[]> {
  expect(await api.run(play(...calls), { session })).toMatchObject({ reason: 'completed' })
  return (await api.events(session, 'tool/result')).slice(-calls.length).map(({ data }) => data)
}
const put = (session: string, path: string, text: string) =>
  api.ok('PUT', `/v1/sessions/${session}/files/${path}`, text)
async function get(session: string, path: string): Promise<string | number> {
  const response = await api.fetch('GET', `/v1/sessions/${session}/files/${path}`)
  return response.ok ? response.text() : response.status
}

describe('a call', () => {
  test('keeps its changes beside an upload, and is told where the upload won', async () => {
    const session = await create('clash')
    const results = turn(session, gated('gate-clash', 'echo mine | tee both own'), bash('cat *'))
    await atGate('gate-clash')
    expect(await get(session, 'own')).toBe(404)
    await put(session, 'both', 'uploaded\n')
    await put(session, 'other', 'other\n')
    await pass('gate-clash')
    const [changed, seen] = await results
    expect(changed.content).toMatch(/upload replaced its changes to them: both\]$/)
    expect(seen.content).toBe('uploaded\nother\nmine\n')
  })

  test('commits its files when it parks, and when it is cancelled', async () => {
    const session = await create('parks')
    await api.start(play(['draft']), { session })
    await api.event(session, 'tool/parked')
    expect(await get(session, 'draft')).toBe('for review')
    const cancelled = await create('cancelled')
    const run = await api.start(play(gated('gate-cancel', 'echo x > f')), { session: cancelled })
    await atGate('gate-cancel')
    await api.ok('POST', `/v1/sessions/${cancelled}/cancel`)
    await api.outcome(run.id)
    expect(await get(cancelled, 'f')).toBe('x\n')
  })

  test('keeps its result while the object store is away', async () => {
    const session = await create('outage')
    const results = turn(session, gated('gate-outage', 'echo once >> f'))
    const worker = workers.get(diskOf(await atGate('gate-outage')))!
    s3.proxy.target = `http://127.0.0.1:${await freePort()}`
    s3.proxy.cut()
    await pass('gate-outage')
    await worker.until('a failed upload', () =>
      worker.output.includes('waiting for the object store'),
    )
    expect(await api.events(session, 'tool/result')).toEqual([])
    s3.proxy.target = s3.url
    expect((await results)[0].isError).toBe(false)
    expect(await get(session, 'f')).toBe('once\n')
  })

  test('runs again if the cache is wiped under its live worker', async () => {
    const session = await create('wiped')
    await turn(session, bash('echo 1 > numbers'))
    rmSync(diskOf(cached('numbers')[0]!), { recursive: true, maxRetries: 10 })
    const results = turn(session, gated('gate-wipe', 'echo 2 >> numbers'))
    rmSync(diskOf(await atGate('gate-wipe')), { recursive: true, maxRetries: 10 })
    await pass('gate-wipe')
    expect((await results)[0].isError).toBe(false)
    expect(await get(session, 'numbers')).toBe('1\n2\n')
  })

  test('can keep its workspace open for what goes on writing', async () => {
    const session = await create('kept')
    const [{ content: root }] = await turn(session, ['keep', {}])
    writeFileSync(join(root, 'first'), 'meanwhile')
    await put(session, 'upload', ' and uploaded')
    const [seen, released] = await turn(session, bash('cat first upload'), ['let_go', {}])
    expect([seen.content, released.content]).toEqual(['meanwhile and uploaded', 'true'])
    expect([await get(session, 'first'), await get(session, 'last')]).toEqual([
      'meanwhile',
      'at its end',
    ])
  })
})

describe("a worker's disk", () => {
  test('undoes a call that passes the size limit, even one that would never end', async () => {
    const results = await turn(
      await create('large'),
      bash('echo kept > f'),
      bash('echo lost >> f; truncate -s 25M sparse'),
      bash('echo lost >> f; seq 1001 | xargs touch'),
      bash(
        'echo lost >> f; for n in $(seq 200); do head -c 4M /dev/zero > $n; sleep 0.02; done; sleep 100',
      ),
      bash('ls; cat f'),
    )
    for (const result of results.slice(1, 4))
      expect(result).toMatchObject({
        code: 'WORKSPACE_FULL',
        content: expect.stringMatching(/may hold 24 MB in 1000 files.*was undone/),
      })
    expect(results[4].content).toBe('f\nkept\n')
  })

  test('loses the copies that are over its limit, and those of deleted sessions', async () => {
    const [large, deleted] = [await create('evicted'), await create('deleted')]
    await turn(large, bash('truncate -s 20M evicted'))
    await turn(deleted, bash('touch deleted'))
    expect(cached('deleted')).toHaveLength(1)
    await api.ok('DELETE', `/v1/sessions/${deleted}`)
    await until('both to go', () => cached('{evicted,deleted}').length === 0)
    expect((await turn(large, bash('stat -c %s evicted')))[0].content).toBe(`${20 * MB}\n`)
  })

  test('cannot be filled by a workspace, and still reads and deletes when it is full', async () => {
    const disk = join(stack.dir, 'small')
    mkdirSync(disk)
    const port = await freePort()
    const mounts = ['--dev-bind', '/', '/', '--size', `${12 * MB}`, '--tmpfs', disk]
    const serve = [process.execPath, MAIN, 'serve', 'tool-executor', '--patch', stack.patchFile]
    const env = { DROVER_WORKSPACES: disk, DROVER_POOL: 'cramped', DROVER_PORT: `${port}` }
    const worker = new Process('bwrap', ['--die-with-parent', ...mounts, ...serve], {
      cwd: stack.dir,
      env: { ...stack.env, ...env },
    })
    try {
      await worker.until('it', async () => (await fetch(`http://127.0.0.1:${port}/readyz`)).ok)
      const results = await turn(
        await create('cramped', { agent: 'cramped' }),
        bash('echo precious > note; head -c 2M /dev/urandom > old'),
        bash('head -c 20M /dev/zero > hog'),
        bash(`ls; head -c 20M /dev/zero 2>/dev/null > ${disk}/filler`),
        ['read', { file_path: 'note' }],
        bash('rm old; ls'),
      )
      expect(results.map(({ code, content }) => code ?? content).slice(1)).toEqual([
        'WORKSPACE_FULL',
        'note\nold\n[exit code: 1]',
        '1\tprecious',
        'note\n',
      ])
    } finally {
      await worker.kill()
    }
  })
})

describe('a worker', () => {
  test("that does not see the deployment's object store is unready, and runs no file tool", async () => {
    const disk = join(stack.dir, 'apart')
    const env = { DROVER_WORKSPACES: disk, DROVER_OBJECTS_URL: '', DROVER_POOL: 'default' }
    const apart = await stack.spawn(['tool-executor'], env)
    await apart.until('the reason', async () =>
      /not this deployment's object store/.test(await (await fetch(`${apart.url}/readyz`)).text()),
    )
    await Promise.all(
      ['a', 'b', 'c', 'd'].map(async (id) => {
        const session = await create(`apart-${id}`)
        await turn(session, bash('echo 1 >> f'), bash('echo 2 >> f'))
        expect(await get(session, 'f')).toBe('1\n2\n')
      }),
    )
    expect(existsSync(join(disk, '.cache'))).toBe(false)
    await apart.kill()
  })

  test('that is stopped hands over what may run again, and ends what may not', async () => {
    const [again, once] = [
      await create('again', { workspace: 'drained' }),
      await create('once', { agent: 'online', workspace: 'drained' }),
    ]
    async function stopAt(gate: string): Promise<string> {
      const path = await atGate(gate)
      await workers.get(diskOf(path))!.kill('SIGTERM')
      workers.delete(diskOf(path))
      await addWorker()
      return path
    }
    const retried = turn(again, gated('gate-again', 'echo again >> f'))
    await pass('gate-again', await stopAt('gate-again'))
    expect((await retried)[0].isError).toBe(false)
    const ended = turn(once, gated('gate-once', 'echo once >> f'))
    await stopAt('gate-once')
    expect((await ended)[0].code).toBe('TOOL_OUTCOME_UNKNOWN')
    expect(await get(once, 'f')).toBe('again\nonce\n')
  })
})

describe('with its worker killed and its disk deleted', () => {
  const STEPS: Call[] = [
    ['read', { file_path: 'build.js' }],
    ['edit', { file_path: 'build.js', old_string: 'tea * 2', new_string: 'tea * 1.2' }],
    [
      'write',
      {
        file_path: 'price.test.js',
        content: "import price from './dist/price.js'\nif (price !== 12) throw price\n",
      },
    ],
    bash('node build.js && echo built >> log'),
    bash('node price.test.js && echo tested >> log; cat log'),
  ]
  /** Every entry with its mode and target, and every file's hash. git's times are left out. */
  const INVENTORY = bash(
    `find . -printf '%p %m %l\\n' | sort | sha256sum; find . -type f ! -path './.git/index' ! -path './.git/logs/*' | sort | xargs sha256sum | sha256sum; ls node_modules/yaml/package.json; grep url .git/config`,
  )

  /** One has a network, and the other a `tools/execute` listener. */
  const AT_MOST_ONCE = ['online', 'audited']

  // The store waits 10 s for such a call's worker, so they are killed before the long test.
  beforeAll(async () => {
    const gates = AT_MOST_ONCE.map(async (agent) => {
      const steps = [bash('echo 1 > f'), gated(`gate-${agent}`, 'echo 2 >> f')]
      await api.start(play(...steps), { session: await create(agent, { agent }) })
      return diskOf(await atGate(`gate-${agent}`))
    })
    for (const disk of new Set(await Promise.all(gates))) await destroy(disk)
  })

  test('at every step in turn, an agent leaves the same files as with no fault', async ({
    annotate,
  }) => {
    await allReady()
    const calm = await turn(await create('calm', { agent: 'builder' }), ...STEPS, INVENTORY)
    expect(calm[4].content).toBe('setup\nbuilt\ntested\n')
    expect(calm[5].content).toMatch(/node_modules\/yaml\/package.json\n.*me:REDACTED@/)

    const pauses = 'read:ran edit:ran write:uploaded bash:uploaded'
    const session = await create('stormy', { agent: 'builder' })
    project.stalls = 1
    const run = await api.start(play(...STEPS), { session, metadata: { pauses } })
    await until('the download', () => project.stalls === 0)
    const config = cached('.git/config').find((path) => readFileSync(path, 'utf8').includes(TOKEN))
    const kills = [await destroy(diskOf(config!))]
    for (const step of STEPS.keys()) {
      const disk = await until(`step ${step}`, () => linesOf('stormy.pauses')[step])
      await allReady()
      kills.push(await destroy(disk))
    }
    expect(await api.outcome(run.id)).toMatchObject({ reason: 'completed' })

    await turn(session, INVENTORY)
    const results = await api.events(session, 'tool/result')
    expect(results.map(({ data }) => data.content)).toEqual(calm.map(({ content }) => content))
    expect(await api.events(session, 'tool/start')).toHaveLength(5)
    const starts = linesOf('stormy.starts').map(Number)
    const delays = kills.map((kill) => starts.find((start) => start > kill)! - kill)
    await annotate(`From each kill to the call's next start: ${delays.join(', ')} ms`)
  })

  test.for(AT_MOST_ONCE)(
    'a command of the agent %s is undone, and not run again',
    async (agent) => {
      await api.event(agent, 'turn/end')
      const [, lost] = (await api.events(agent, 'tool/result')).map(({ data }) => data)
      expect(lost).toMatchObject({
        code: 'TOOL_OUTCOME_UNKNOWN',
        content: expect.stringMatching(/files/),
      })
      expect((await turn(agent, bash('cat *')))[0].content).toBe('1\n')
    },
  )
})
