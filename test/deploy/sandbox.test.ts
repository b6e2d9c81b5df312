import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { parse } from 'yaml'
import { CHART, render } from './chart.ts'

const OWN_PROFILE = { type: 'Localhost', localhostProfile: 'ours.json' }
const pools = {
  quiet: { sandbox: { enabled: false } },
  modern: { sandbox: { userNamespace: true } },
  ubuntu: { sandbox: { appArmor: true }, nodeSelector: { os: 'ubuntu' } },
  prepared: { seccompProfile: OWN_PROFILE },
  gvisor: { runtimeClassName: 'gvisor' },
}
const objects = render({ pools })

function find(name: string, kind: string, among = objects) {
  const found = among.find((one) => one.kind === kind && one.metadata.name === `drover-${name}`)
  return found?.spec.template ?? found
}
const worker = (pool: string, among = objects) => find(`pool-${pool}`, 'Deployment', among)
const securityOf = (pool: string) => worker(pool).spec.containers[0].securityContext
const hostPathsOf = (pool: string) =>
  worker(pool).spec.volumes.flatMap(({ hostPath }: any) => hostPath?.path ?? [])
const installs = (pool: string) =>
  Object.fromEntries(
    find(`sandbox-${pool}`, 'DaemonSet').spec.initContainers[0].env.map(({ name, value }: any) => [
      name,
      value,
    ]),
  )

test('a worker uses the profiles and the empty /proc that its installer puts on its nodes', () => {
  const { PROFILE, SECCOMP, APPARMOR, EMPTY_PROC } = installs('ubuntu')
  expect(securityOf('ubuntu')).toMatchObject({
    capabilities: { drop: ['ALL'] },
    seccompProfile: { type: 'Localhost', localhostProfile: `${PROFILE}.json` },
    appArmorProfile: { type: 'Localhost', localhostProfile: PROFILE },
  })
  expect(JSON.parse(SECCOMP).defaultAction).toBe('SCMP_ACT_ERRNO')
  expect(APPARMOR).toContain(`profile ${PROFILE} `)
  expect(hostPathsOf('ubuntu')).toEqual([EMPTY_PROC])
  expect(find('sandbox-ubuntu', 'DaemonSet').spec.nodeSelector).toEqual({ os: 'ubuntu' })
  // A node without AppArmor refuses a pod that names a profile.
  expect(securityOf('default').appArmorProfile).toEqual({ type: 'Unconfined' })
})

test('a worker in a user namespace mounts nothing of its node', () => {
  expect(worker('modern').spec.hostUsers).toBe(false)
  expect([securityOf('modern').procMount, hostPathsOf('modern')]).toEqual(['Unmasked', []])
})

test('a pool with no sandbox, a profile of its own or another runtime gets no installer', () => {
  for (const pool of ['quiet', 'prepared', 'gvisor'])
    expect([find(`sandbox-${pool}`, 'DaemonSet'), hostPathsOf(pool)]).toEqual([undefined, []])
  expect(securityOf('quiet')).toEqual(find('api', 'Deployment').spec.containers[0].securityContext)
  expect(worker('prepared').spec.securityContext.seccompProfile).toEqual(OWN_PROFILE)
  expect(securityOf('prepared').seccompProfile).toBeUndefined()
})

test('before Kubernetes 1.30, the AppArmor profile is named by an annotation', () => {
  const old = render({ pools }, '--kube-version', '1.29.0')
  const key = 'container.apparmor.security.beta.kubernetes.io/tool-executor'
  expect(['default', 'ubuntu'].map((pool) => worker(pool, old).metadata.annotations[key])).toEqual([
    'unconfined',
    `localhost/${installs('ubuntu').PROFILE}`,
  ])
  expect(JSON.stringify(old)).not.toContain('appArmorProfile')
})

test("the chart's test runs the doctor in a pod like each pool's workers", () => {
  for (const pool of ['default', ...Object.keys(pools)]) {
    const [{ spec }, like] = [find(`test-${pool}`, 'Pod'), worker(pool).spec]
    expect(spec.containers[0].args.slice(0, 2)).toEqual(['doctor', 'tool-executor'])
    expect(spec.containers[0].securityContext).toEqual(securityOf(pool))
    expect([spec.hostUsers, spec.volumes]).toEqual([like.hostUsers, like.volumes])
  }
})

test("`auto` goes by a node's runtime, versions and system", () => {
  const node = (userNamespaces: boolean, kubelet: string, kernel: string, osImage: string) => ({
    runtimeHandlers: [{ name: '', features: { userNamespaces } }, { name: 'other' }],
    nodeInfo: { kubeletVersion: kubelet, kernelVersion: kernel, osImage },
  })
  const nodes = [
    node(true, 'v1.33.1-eks-1234', '6.12.40-63.amzn2023.x86_64', 'Amazon Linux 2023'),
    node(true, 'v1.34.0', '5.15.0-1090-azure', 'Ubuntu 22.04.5 LTS'),
    node(true, 'v1.32.9+k3s1', '6.8.0-60-generic', 'Ubuntu 24.04.2 LTS'),
    node(false, 'v1.34.0-gke.1', '6.6.93+', 'Container-Optimized OS from Google'),
  ]
  const chart = mkdtempSync(join(tmpdir(), 'drover-chart-'))
  onTestFinished(() => rmSync(chart, { recursive: true }))
  for (const file of ['Chart.yaml', 'templates/_sandbox.tpl'])
    cpSync(join(CHART, file), join(chart, file))
  writeFileSync(join(chart, 'values.yaml'), JSON.stringify({ nodes }))
  writeFileSync(
    join(chart, 'templates/out.yaml'),
    'found: [{{ range .Values.nodes }}{{ include "drover.sandboxNode" . }}, {{ end }}]',
  )
  const { found } = parse(execFileSync('helm', ['template', chart], { encoding: 'utf8' }))
  expect(found.map((has: object) => Object.keys(has).filter((key) => (has as any)[key]))).toEqual([
    ['userNamespace'],
    [],
    ['appArmor'],
    [],
  ])
})

test("the workers' seccomp profile refuses what escapes from containers use", () => {
  const { syscalls } = JSON.parse(readFileSync(join(CHART, 'files/sandbox/seccomp.json'), 'utf8'))
  const allowed = syscalls.flatMap(({ names, args }: any) => (args ? [] : names))
  const risky = ['bpf', 'keyctl', 'io_uring_setup', 'userfaultfd', 'fsopen', 'socket', 'socketcall']
  expect(risky.filter((name) => allowed.includes(name))).toEqual([])
})

test.each([
  ['Docker', 'containerd', 'deploy/helm/drover/files/sandbox/seccomp.json'],
  ['Podman', 'Podman Engine', 'unconfined'],
])(
  "under %s, Compose's workers get the strictest seccomp setting that it takes",
  (_, engine, profile) => {
    const root = join(CHART, '../../..')
    const dir = mkdtempSync(join(tmpdir(), 'drover-compose-'))
    onTestFinished(() => rmSync(dir, { recursive: true }))
    for (const program of ['docker', 'podman'])
      writeFileSync(join(dir, program), `#!/bin/sh\necho ${engine}`, { mode: 0o755 })
    const { services } = parse(readFileSync(join(root, 'docker-compose.yml'), 'utf8'))
    const script = `deploy/make-env.sh "$0" >/dev/null; . "$0"; echo ${services['tool-executor'].security_opt.join(' ')}`
    const env = { PATH: `${dir}:${process.env.PATH}` }
    const options = execFileSync('sh', ['-c', script, join(dir, '.env')], { cwd: root, env })
    expect(`${options}`.split(' ')).toContain(`seccomp=${profile}`)
  },
)
