import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { SERVICES } from '@drover/contracts/ids'
import { connect, type NatsConnection } from '@nats-io/transport-node'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { Api } from '../fixture/api.ts'
import { play, startModel } from '../fixture/model.ts'
import { freePort, Process, until } from '../fixture/processes.ts'
import { type Server, startNats, startServers } from '../fixture/servers.ts'
import { MAIN, Stack } from '../fixture/stack.ts'
import { render } from './chart.ts'

const KEDA = ['--api-versions', 'keda.sh/v1alpha1']

/** Has every service call every service, itself too, with a message that is sent in chunks. */
const CALLS = `
import { method, z } from 'drover-harness/plugin'
export const service = ${JSON.stringify(SERVICES)}
export const inject = ['rpc']
const Name = (of) => method()(of, 'test.name', z.string())
const Survey = (of) => method()(of, 'test.survey', z.object({}))
export function apply(ctx) {
  const each = (call) => Promise.all(service.map(call))
  ctx.rpc.serve(Name(ctx.host.service), () => ctx.host.service)
  ctx.rpc.serve(Survey(ctx.host.service), () => each((to) => ctx.rpc.call(Name(to), 'x'.repeat(1.1e6))))
  ctx.inject(['http'], ({ http }) => {
    http.app.get('/v1/survey', { config: { scope: 'admin' } }, () => each((from) => ctx.rpc.call(Survey(from), {})))
  })
}`

let stack: Stack
let nats: Server
let monitor: string
let objects: any[]
let api: Api
const pods: Process[] = []
const clients: NatsConnection[] = []

const find = (kind: string, name: string, among = objects) =>
  among.find((object) => object.kind === kind && object.metadata.name === name)
const podOf = (name: string) =>
  objects.find(({ metadata, spec }) => spec?.template && metadata.name.startsWith(`drover-${name}`))
    .spec.template.spec
const secret = (name: string, key: string) =>
  Buffer.from(find('Secret', name).data[key], 'base64').toString()

/** Does a kubelet's work on this machine: a pod's mounts become folders, and the cluster's names local addresses. */
function local(text: string): string {
  return text
    .replace(/\/(etc\/drover|var\/lib\/drover|run\/secrets)/g, (path) => join(stack.dir, path))
    .replace('drover-nats:4222', new URL(nats?.url ?? 'nats://unknown').host)
}

function mount(pod): void {
  for (const { name, mountPath } of pod.containers[0].volumeMounts) {
    const { configMap } = pod.volumes.find((volume) => volume.name === name) ?? {}
    for (const [file, text] of Object.entries<string>(
      configMap ? find('ConfigMap', configMap.name).data : {},
    ))
      write(join(local(mountPath), file), local(text))
  }
}

function write(file: string, text: string, mode?: number): void {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text, { mode })
}

function environmentOf({ containers: [{ env, envFrom = [] }] }): Record<string, string> {
  const named = env.map(({ name, value, valueFrom }) => [
    name,
    local(value ?? secret(valueFrom.secretKeyRef.name, valueFrom.secretKeyRef.key)),
  ])
  const whole = envFrom.flatMap(({ secretRef: { name } }) =>
    Object.keys(find('Secret', name).data).map((key) => [key, secret(name, key)]),
  )
  return Object.fromEntries([...whole, ...named])
}

async function launch(name: string) {
  const pod = podOf(name)
  const { command = ['drover'], args } = pod.containers[0]
  const [program, ...rest] = [...command, ...args].map((word) => local(word).replaceAll('$$', '$'))
  const port = await freePort()
  const { PATH, DROVER_HOME, NODE_COMPILE_CACHE } = stack.env
  const machine = {
    PATH: `${stack.dir}/bin:${PATH}`,
    DROVER_HOME,
    NODE_COMPILE_CACHE,
    DROVER_WORKSPACES: join(stack.dir, 'disks', `${port}`),
    DROVER_HOST: '127.0.0.1',
    DROVER_PORT: `${port}`,
  }
  const running = new Process(program!, rest, {
    cwd: stack.dir,
    env: { ...environmentOf(pod), ...machine },
  })
  pods.push(running)
  const url = `http://127.0.0.1:${port}`
  const ready = () =>
    running.until(
      name,
      async () => (await fetch(url + pod.containers[0].readinessProbe.httpGet.path)).ok,
    )
  return { running, url, ready }
}

beforeAll(async () => {
  stack = new Stack(await startServers(), await startModel(), {})
  const plugins = {
    'tools.ts': readFileSync(new URL('../fixture/tools.ts', import.meta.url), 'utf8'),
    'calls.mjs': CALLS,
  }
  const agent = { id: 'heavy', name: 'drover-harness/agent', config: { pool: 'big' } }
  const values = {
    model: 'openai/scripted',
    providers: {
      keys: { OPENAI_API_KEY: 'scripted-provider-key', OPENAI_BASE_URL: stack.model.url },
    },
    postgres: { url: stack.servers.postgres.url },
    redis: { url: stack.servers.redis.url },
    nats: { tls: { secret: 'nats-tls' } },
    objects: { existingClaim: 'files' },
    pools: { big: {} },
    plugins,
    patch: [
      {
        insert: [
          { id: 'test-tools', name: './tools.ts' },
          { id: 'test-calls', name: './calls.mjs' },
          agent,
        ],
      },
    ],
  }
  objects = render(values, ...KEDA)
  for (const name of ['nats', 'api']) mount(podOf(name))
  write(
    join(stack.dir, 'bin/drover'),
    `#!/bin/sh\nexec "${process.execPath}" "${MAIN}" "$@"`,
    0o755,
  )

  const [ca, key] = [local('/run/secrets/nats-tls/ca.crt'), join(stack.dir, 'nats.key')]
  write(ca, '')
  const certificate =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -addext'.split(
      ' ',
    )
  execFileSync(
    'openssl',
    [...certificate, 'subjectAltName=DNS:localhost,IP:127.0.0.1', '-out', ca, '-keyout', key],
    {
      stdio: 'pipe',
    },
  )
  // The tenant's user is the one that the docs tell an operator to add.
  const tenant = /```conf\n(\{ user: acme[^`]*)```/.exec(
    readFileSync(new URL('../../docs/tenants.md', import.meta.url), 'utf8'),
  )![1]
  const config = local('/etc/drover/nats-server.conf')
  write(
    config,
    readFileSync(config, 'utf8').replace('users: [', () => `users: [\n${tenant}`),
  )
  monitor = `${await freePort()}`
  nats = await startNats(
    join(stack.dir, 'nats'),
    ['-c', config, '-m', monitor, '--tls', '--tlscert', ca, '--tlskey', key],
    {
      ...environmentOf(podOf('nats')),
      NATS_ACME_PASSWORD: 'acme-password',
    },
  )

  const started = await Promise.all(
    ['api', 'session-store', 'agent-loop', 'llm-gateway', 'pool-default'].map(launch),
  )
  await Promise.all(started.map(({ ready }) => ready()))
  api = new Api(started[0]!.url, secret('drover-secrets', 'api-key'))
})
afterAll(async () => {
  await Promise.all([...pods.map((pod) => pod.kill()), ...clients.map((client) => client.close())])
  await nats?.stop()
  await stack?.stop()
})

describe('the services, started as the chart renders them', () => {
  test("run a sandboxed turn over TLS, and erase it, within the chart's NATS permissions", async () => {
    const outcome = await api.run(
      play(
        ['bash', { command: 'echo made in $PWD | tee note' }],
        ['echo', { text: 'from a plugin' }],
      ),
    )
    expect(outcome).toMatchObject({
      reason: 'completed',
      text: expect.stringMatching(/made in \/workspace.*from a plugin/s),
    })
    expect(
      await (await api.fetch('GET', `/v1/sessions/${outcome.session}/files/note`)).text(),
    ).toBe('made in /workspace\n')
    await api.fetch('PUT', `/v1/sessions/${outcome.session}/files/AGENTS.md`, 'Mind the gap.')
    await api.run('again', { session: outcome.session })
    expect(JSON.stringify(stack.model.requests.at(-1)!.body.messages)).toContain('Mind the gap.')
    await api.ok('GET', '/v1/fleet')
    await api.ok('DELETE', `/v1/sessions/${outcome.session}`)
    expect(nats.process.output).not.toMatch(/violation/i)
  })

  test('let a plugin call any service from any other', async () => {
    expect(await api.ok('GET', '/v1/survey')).toEqual(SERVICES.map(() => SERVICES))
    expect(nats.process.output).not.toMatch(/violation/i)
  })

  test('run a job, a subagent, a fork, a rerun and a schedule within those permissions', async () => {
    const child = {
      description: 'help',
      isolated: true,
      prompt: play(['bash', { command: 'touch made' }]),
    }
    const { session } = await api.run(
      play(
        ['bash', { command: 'echo from a job', run_in_background: true }],
        ['job_output', { job_id: 'job-1', wait: true }],
      ),
    )
    expect(JSON.stringify(await api.events(session))).toContain('from a job\\n')
    const parent = await api.run(play(['subagent', child]))
    const fork = await api.ok('POST', `/v1/sessions/${parent.session}/fork`, {})
    expect((await api.fetch('GET', `/v1/sessions/${fork.id}/files/made`)).status).toBe(200)

    const rerun = await api.ok('POST', `/v1/sessions/${session}/reruns`, {})
    await expect
      .poll(() => api.ok('GET', `/v1/reruns/${rerun.id}`))
      .toMatchObject({ status: 'finished' })
    await api.ok('PUT', '/v1/schedules/often', { everySeconds: 1, run: { content: 'tick' } })
    const { run } = await until('a firing', async () =>
      (await api.ok('GET', '/v1/schedules/often/runs')).items.find(({ run }) => run),
    )
    await api.ok('DELETE', '/v1/schedules/often')
    expect((await api.outcome(run)).text).toBe('You said: tick')
    expect(nats.process.output).not.toMatch(/violation/i)
  })

  test('queue the calls of a pool at zero, show KEDA the lag, and drain it when a worker starts', async () => {
    const { running: job } = await launch('tools-big')
    expect(await job.exited, job.output).toBe(0)
    const runs = await Promise.all(
      ['a', 'b', 'c'].map((text) => api.start(play(['effect', { text }]), { agent: 'heavy' })),
    )

    const { minReplicaCount, triggers } = find('ScaledObject', 'drover-pool-big').spec
    const { account, stream, consumer } = triggers[0].metadata
    async function lag(): Promise<number> {
      const report: any = await (
        await fetch(`http://127.0.0.1:${monitor}/jsz?acc=${account}&consumers=true&config=true`)
      ).json()
      const streams = report.account_details.find(({ name }) => name === account).stream_detail
      const detail = streams
        .find(({ name }) => name === stream)
        .consumer_detail.find(({ name }) => name === consumer)
      return detail.num_pending + detail.num_ack_pending
    }
    await expect.poll(lag).toBe(3)
    expect([minReplicaCount, stack.effects()]).toEqual([0, []])

    await launch('pool-big')
    for (const { id } of runs) expect((await api.outcome(id)).reason).toBe('completed')
    expect(stack.effects().sort()).toEqual(['a', 'b', 'c'])
    await expect.poll(lag).toBe(0)
    expect(nats.process.output).not.toMatch(/violation/i)
  })
})

describe('the NATS permissions', () => {
  async function login(user: string, pass = secret('drover-secrets', `nats-password-${user}`)) {
    const client = await connect({
      servers: nats.url,
      user,
      pass,
      tls: { caFile: local('/run/secrets/nats-tls/ca.crt') },
    })
    clients.push(client)
    return client
  }

  async function expectRefusals(client: NatsConnection, publish: string[], subscribe: string[]) {
    const refused: string[] = []
    const watching = (async () => {
      for await (const status of client.status())
        if (status.type === 'error') refused.push((status.error as any).subject)
    })()
    for (const subject of publish) client.publish(subject, '{}')
    for (const subject of subscribe) client.subscribe(subject, { callback() {} })
    await expect.poll(() => refused).toEqual([...publish, ...subscribe])
    await client.close()
    await watching
  }

  test("keep a tenant's publisher to its own subjects", async () => {
    const acme = await login('acme', 'acme-password')
    const replies: any[] = []
    acme.subscribe('drover.replies.acme.>', {
      callback: (_, message) => void replies.push(message.json()),
    })
    acme.publish('drover.requests.acme', JSON.stringify({ id: 'r1', content: 'hello' }))
    expect(
      await until('the outcome', () => replies.find(({ status }) => status === 'finished')),
    ).toMatchObject({
      text: 'You said: hello',
    })
    await expectRefusals(
      acme,
      [
        'drover.requests.default',
        'drover.events.acme.s.turn.end',
        'drover.rpc.main.session-store.x.main.api.y',
        '$JS.API.STREAM.INFO.DROVER_EVENTS',
      ],
      [
        'drover.replies.default.>',
        'drover.events.>',
        'drover.live.*.s',
        'drover.rpc.>',
        '_INBOX.>',
      ],
    )
  })

  test("do not let a worker's credential call what is another service's", async () => {
    const worker = await login('tool-executor')
    const [store] = await Array.fromAsync(
      worker.subscribe('drover.presence.main.session-store', { max: 1 }),
    )
    const answers = worker.subscribe('drover.rpc.main.tool-executor.test.>', { max: 1 })
    const subject = `drover.rpc.${store.json().address}.main.tool-executor.test`
    worker.publish(subject, JSON.stringify([['call', 1, 'keys', {}]]))
    expect((await Array.fromAsync(answers))[0].json()).toMatchObject([
      ['error', 1, { code: 'FORBIDDEN' }],
    ])
  })

  test('keep each service to its own, and admit nobody without a password', async () => {
    for (const service of ['api', 'agent-loop', 'llm-gateway', 'tool-executor']) {
      const othersQueue = `$JS.API.CONSUMER.MSG.NEXT.DROVER_WORK.main-${service === 'agent-loop' ? 'model' : 'wake'}`
      await expectRefusals(
        await login(service),
        [
          'drover.events.acme.s.turn.end',
          'drover.work.main.tools-big.acme.s',
          'drover.presence.main.session-store',
          othersQueue,
          `drover.rpc.main.session-store.x.main.${service === 'api' ? 'agent-loop' : 'api'}.y`,
          '$JS.API.STREAM.PURGE.DROVER_EVENTS',
        ],
        ['drover.rpc.main.session-store.>', 'drover.requests.>', 'drover.work.>'],
      )
    }
    await expect(login('api', '')).rejects.toThrow(/authorization/i)
  })
})
