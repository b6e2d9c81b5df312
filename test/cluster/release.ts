import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { parse } from 'yaml'
import { CHART } from '../deploy/chart.ts'
import { Process } from '../fixture/processes.ts'
import { Caller } from './caller.ts'
import { create, helm, isReady, kubectl, NAMESPACE, until } from './kubernetes.ts'

export const ROOT = join(import.meta.dirname, '../..')
export const WORKERS = 'pool-default'

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8')
const { REGISTRY } = process.env
export const repository = (name: string) => (REGISTRY ? `${REGISTRY}/${name}` : name)

/** All that the chart needs to answer: an image and a model. */
export const MINIMAL = {
  image: { repository: repository('drover') },
  model: 'openai/scripted',
  providers: { keys: { OPENAI_API_KEY: 'unused', OPENAI_BASE_URL: 'http://witness:8000/v1' } },
}

/** Adds the tool `record`, whose effect is outside the workspace. Any release's chart takes these. */
export const RECORDING = {
  ...MINIMAL,
  plugins: { 'record.ts': read('test/cluster/in-pods/record.ts') },
  patch: [{ insert: [{ id: 'record', name: './record.ts' }] }],
  networkPolicy: { workerEgress: [{ to: [{ podSelector: { matchLabels: { app: 'witness' } } }] }] },
}

const example = parse(read('examples/plugin-image/values.yaml'))

/** Few enough that calls queue, and spread over the workers. */
export const SLOTS = 3

/** Three workers, on the example's image. */
export const WORKING = {
  ...RECORDING,
  plugins: { ...RECORDING.plugins, 'major.mjs': read('test/cluster/in-pods/major.mjs') },
  patch: [
    ...RECORDING.patch,
    ...example.patch,
    { id: 'worker', config: { slots: SLOTS } },
    { insert: [{ id: 'major', name: './major.mjs' }] },
  ],
  workers: {
    image: { repository: repository(example.workers.image.repository) },
    replicas: 3,
    autoscaling: { mode: 'none' },
  },
}

/** The Helm release under test, and the witness beside it. */
export class Release {
  caller!: Caller
  #proxy?: Process
  #url = ''
  #values?: object

  /** Creates the namespace and the witness. */
  async prepare(): Promise<void> {
    await kubectl('create', 'namespace', NAMESPACE)
    const proxy = new Process('kubectl', ['proxy', '--port=0'], { detached: true })
    this.#proxy = proxy
    const address = await proxy.until('kubectl proxy', () => /127\S+\d(?=\n)/.exec(proxy.output))
    this.#url = `http://${address}`
    this.caller = new Caller(`${this.#url}/api/v1/namespaces/${NAMESPACE}/pods/witness:8000/proxy`)
    const metadata = { name: 'witness', labels: { app: 'witness' } }
    const container = {
      name: 'witness',
      image: `${MINIMAL.image.repository}:${JSON.parse(read('package.json')).version}`,
      command: ['tini', '--', 'node', '/source/witness.ts'],
      volumeMounts: [{ name: 'source', mountPath: '/source' }],
      readinessProbe: { tcpSocket: { port: 8000 }, periodSeconds: 1 },
    }
    const volumes = [{ name: 'source', configMap: { name: 'witness' } }]
    const data = { 'witness.ts': read('test/cluster/in-pods/witness.ts') }
    await create([
      { apiVersion: 'v1', kind: 'ConfigMap', metadata, data },
      {
        apiVersion: 'v1',
        kind: 'Service',
        metadata,
        spec: { selector: metadata.labels, ports: [{ port: 8000 }] },
      },
    ])
    await until('the namespace', () => kubectl('get', 'serviceaccounts', '--output=name'))
    await create([
      {
        apiVersion: 'v1',
        kind: 'Pod',
        metadata,
        spec: { containers: [container], volumes },
      },
    ])
    await until('the witness', async () => (await this.list('pods')).some(isReady))
  }

  /** Installs or upgrades the release, and does not wait for its pods. */
  async apply(values: object, chart = CHART): Promise<void> {
    await helm(['upgrade', '--install', 'drover', chart, '--reset-values', '--values', '-'], values)
    this.#values = values
    const secret = (await this.list('secrets')).find(({ data }) => data['api-key'])
    // Only an install sets the key, so an upgrade that changed it would fail the next call.
    this.caller.key ||= atob(secret.data['api-key'])
  }

  /** Resolves once the release runs with these values. */
  async ensure(values: object): Promise<void> {
    if (!isDeepStrictEqual(values, this.#values)) await this.apply(values)
    await this.settled()
  }

  /** Resolves once each workload has just the pods that it should, all current and ready. */
  async settled(): Promise<void> {
    await until('the pods to settle', async () => {
      const workloads = [
        ...(await this.list('deployments', 'apis/apps/v1')),
        ...(await this.list('statefulsets', 'apis/apps/v1')),
      ]
      const isCurrent = ({
        metadata,
        spec,
        status: { replicas = 0, updatedReplicas = 0, ...status },
      }) =>
        status.observedGeneration === metadata.generation &&
        replicas === spec.replicas &&
        updatedReplicas === spec.replicas
      const pods = await this.pods()
      const wanted = workloads.reduce((total, { spec }) => total + spec.replicas, 0)
      const owned = pods.filter(({ metadata }) => metadata.ownerReferences[0].kind !== 'DaemonSet')
      return workloads.every(isCurrent) && owned.length === wanted && pods.every(isReady)
    })
  }

  async list(kind: string, group = 'api/v1'): Promise<any[]> {
    const response = await fetch(`${this.#url}/${group}/namespaces/${NAMESPACE}/${kind}`)
    return (await response.json()).items
  }

  /** The release's long-lived pods, the oldest first. */
  async pods(component?: string): Promise<any[]> {
    return (await this.list('pods'))
      .filter(({ metadata }) => (metadata.ownerReferences?.[0].kind ?? 'Job') !== 'Job')
      .filter(
        ({ metadata }) =>
          !component || metadata.labels['app.kubernetes.io/component'] === component,
      )
      .sort((a, b) => a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp))
  }

  /** Removes the release with its data, if there is one. */
  async uninstall(): Promise<void> {
    const ours = '--selector=app.kubernetes.io/instance=drover'
    await helm(['uninstall', 'drover', '--ignore-not-found', '--cascade=background'])
    await until('the pods to go', async () => {
      await kubectl(
        'delete',
        'pods',
        ours,
        '--grace-period=1',
        '--wait=false',
        '--ignore-not-found',
      )
      return (await this.list('pods')).every(({ metadata }) => metadata.name === 'witness')
    })
    await kubectl('delete', 'persistentvolumeclaims,secrets', ours)
    this.#values = undefined
    this.caller.key = ''
  }

  /** The state of the pods, and their latest warnings. */
  async describe(): Promise<string> {
    const logs = ['logs', '--selector=drover/service', '--prefix', '--tail=30', '--ignore-errors']
    const lines = (await kubectl(...logs))
      .split('\n')
      .filter((line) => !line.includes('"level":30'))
    const warnings = (await kubectl('events', '--types=Warning')).split('\n').slice(-10)
    return [...lines, ...warnings, await kubectl('get', 'pods')].join('\n')
  }

  async remove(): Promise<void> {
    try {
      if (this.#url) await this.uninstall()
      await kubectl('delete', 'namespace', NAMESPACE, '--wait=false', '--ignore-not-found')
    } finally {
      await this.#proxy?.kill()
    }
  }
}
