/**
 * Installs and upgrades the chart against a real kube-apiserver on loopback. No pod runs.
 * Needs etcd, kube-apiserver, kubectl and helm on PATH: node test/deploy/kubernetes.ts
 */
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { generateKeyPairSync, randomUUID } from 'node:crypto'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { freePort, Process } from '../fixture/processes.ts'
import { CHART } from './chart.ts'

const dir = mkdtempSync(join(tmpdir(), 'drover-kubernetes-'))
const [client, peer, port] = [await freePort(), await freePort(), await freePort()]
const token = randomUUID()

function file(name: string, content: string | object): string {
  writeFileSync(join(dir, name), typeof content === 'string' ? content : JSON.stringify(content))
  return join(dir, name)
}

const KUBECONFIG = file('kubeconfig', {
  apiVersion: 'v1',
  kind: 'Config',
  clusters: [
    {
      name: 'test',
      cluster: {
        server: `https://127.0.0.1:${port}`,
        'certificate-authority': join(dir, 'apiserver.crt'),
      },
    },
  ],
  users: [{ name: 'test', user: { token } }],
  contexts: [{ name: 'test', context: { cluster: 'test', user: 'test', namespace: 'agents' } }],
  'current-context': 'test',
})

function run(line: string) {
  const [command, ...args] = line.split(' ')
  const { status, stdout, stderr } = spawnSync(command!, args, {
    encoding: 'utf8',
    env: { PATH: process.env.PATH, HOME: dir, KUBECONFIG },
  })
  assert.equal(status, 0, `${line}\n${stderr}`)
  return { stdout, stderr }
}

const get = (what: string) => JSON.parse(run(`kubectl get ${what} --output json`).stdout)
const names = (kind: string): string[] => get(kind).items.map(({ metadata }) => metadata.name)

/** Returns the Pod Security warnings. */
function deploy(values: object): string[] {
  const { stderr } = run(
    `helm upgrade --install drover ${CHART} --reset-values --values ${file('values.json', values)}`,
  )
  return stderr.split('\n').filter((line) => line.includes('PodSecurity'))
}

/** Makes a kind known to the server. Its schema is open, so nothing checks the object's fields. */
function define(group: string, version: string, kind: string): void {
  const plural = `${kind.toLowerCase()}s`
  const schema = {
    openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  }
  const spec = {
    group,
    scope: 'Namespaced',
    names: { kind, plural },
    versions: [{ name: version, served: true, storage: true, schema }],
  }
  const metadata = { name: `${plural}.${group}` }
  run(
    `kubectl apply -f ${file('crd.json', { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', metadata, spec })}`,
  )
  run(`kubectl wait --for condition=established crd/${metadata.name}`)
}

const key = file(
  'sa.key',
  generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({
    type: 'pkcs1',
    format: 'pem',
  }),
)
const [etcdUrl, peerUrl] = [client, peer].map((port) => `http://127.0.0.1:${port}`)
const etcd = new Process('etcd', [
  `--data-dir=${dir}/etcd`,
  `--listen-client-urls=${etcdUrl}`,
  `--advertise-client-urls=${etcdUrl}`,
  `--listen-peer-urls=${peerUrl}`,
])
const server = new Process('kube-apiserver', [
  `--etcd-servers=${etcdUrl}`,
  '--bind-address=127.0.0.1',
  '--advertise-address=127.0.0.1',
  '--endpoint-reconciler-type=none',
  `--secure-port=${port}`,
  `--cert-dir=${dir}`,
  `--token-auth-file=${file('tokens.csv', `${token},admin,admin,system:masters`)}`,
  '--authorization-mode=RBAC',
  `--service-account-key-file=${key}`,
  `--service-account-signing-key-file=${key}`,
  '--service-account-issuer=https://kubernetes.default.svc',
  '--service-cluster-ip-range=10.96.0.0/24',
])

try {
  await server.until('kube-apiserver', () => run('kubectl get --raw /readyz'))
  run('kubectl create namespace agents')
  run('kubectl label namespace agents pod-security.kubernetes.io/warn=restricted')
  console.log(
    `Kubernetes ${JSON.parse(run('kubectl version --output json').stdout).serverVersion.gitVersion}`,
  )

  const warnings = deploy({})
  console.log(
    `Installed with no values: ${names('deployments,statefulsets').join(', ')}\n${warnings.join('\n')}`,
  )
  assert.equal(warnings.length, 1, "the default pool's is the one warning")
  assert.match(warnings[0]!, /forbidden AppArmor profile \([^)]*\), seccompProfile \([^)]*\)"?$/)
  assert.deepEqual(names('horizontalpodautoscalers'), ['drover-pool-default'])
  const secrets = get('secret drover-secrets').data

  define('keda.sh', 'v1alpha1', 'ScaledObject')
  define('monitoring.coreos.com', 'v1', 'ServiceMonitor')
  const confined = { type: 'RuntimeDefault' }
  const values = {
    image: { tag: 'next' },
    workers: { runtimeClassName: 'gvisor', seccompProfile: confined, appArmorProfile: confined },
    pools: { big: { autoscaling: { maxReplicas: 50 } } },
    providers: { keys: { OPENAI_API_KEY: 'unused' } },
    ingress: { enabled: true, host: 'drover.example.com', tlsSecret: 'drover-tls' },
    telemetry: { serviceMonitor: { enabled: true, labels: { release: 'prometheus' } } },
  }
  assert.deepEqual(deploy(values), [], 'with confined workers, every pod is restricted')
  assert.deepEqual(
    get('secret drover-secrets').data,
    secrets,
    'an upgrade keeps the generated secrets',
  )
  assert.deepEqual(names('scaledobjects'), ['drover-pool-big', 'drover-pool-default'])
  assert.deepEqual(names('horizontalpodautoscalers'), [])

  const jobs = names('jobs')
  deploy({
    ...values,
    nats: { existingSecret: 'own', credsSecret: 'own', monitoringEndpoint: 'nats:8222' },
    postgres: { existingSecret: 'own' },
  })
  assert.deepEqual(names('statefulsets'), ['drover-redis'])
  assert.equal(
    new Set([...jobs, ...names('jobs')]).size,
    4,
    'a changed pool publishes its tools again',
  )
  console.log(
    "Upgraded twice, to KEDA and a RuntimeClass and then to the team's own servers, with no warning.",
  )
} finally {
  await Promise.all([server.kill(), etcd.kill()])
  rmSync(dir, { recursive: true })
}
