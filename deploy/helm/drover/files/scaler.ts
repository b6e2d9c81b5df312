/**
 * Tells KEDA how many workers a pool needs for the work that it has already taken: GET /pools/NAME.
 *
 * That figure alone would not protect a background job, because Kubernetes chooses which pod goes.
 * So before it answers, it gives each pod its number of jobs as a deletion cost. It keeps no state.
 */
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'

const COST = 'controller.kubernetes.io/pod-deletion-cost'
/** KEDA waits 3 s for the answer. */
const SCRAPE_MS = 1500
const API_MS = 3000

export interface Pod {
  metadata: { name: string; annotations?: Record<string, string>; deletionTimestamp?: string }
  spec: { containers: { ports?: { name?: string; containerPort: number }[] }[] }
  status: { podIP?: string; conditions?: { type: string; status: string }[] }
}

export type Annotate = (pod: string, annotations: Record<string, string>) => Promise<unknown>

interface Work {
  jobs: number
  /** The share of its slots that are taken. */
  load: number
}

function sum(numbers: number[]): number {
  return numbers.reduce((a, b) => a + b, 0)
}

async function scrape({ spec, status: { podIP } }: Pod): Promise<Work> {
  const port = spec.containers[0]?.ports?.find(({ name }) => name === 'http')?.containerPort
  const host = podIP?.includes(':') ? `[${podIP}]` : podIP
  const signal = AbortSignal.timeout(SCRAPE_MS)
  const response = await fetch(`http://${host}:${port}/metrics`, { signal })
  const text = await response.text()
  if (!response.ok) throw new Error(text)
  const total = (metric: string): number =>
    sum([...text.matchAll(new RegExp(`^${metric}\\b.* (\\S+)$`, 'gm'))].map(([, n]) => Number(n)))
  return { jobs: total('drover_background_jobs'), load: total('drover_worker_load') }
}

async function workOf(pod: Pod): Promise<Work> {
  if (!pod.status.podIP) return { jobs: 0, load: 0 }
  try {
    return await scrape(pod)
  } catch {
    // A silent worker keeps the jobs that it was last seen with. A ready one may have started one.
    const isReady = pod.status.conditions?.some((c) => c.type === 'Ready' && c.status === 'True')
    return { jobs: Math.max(costOf(pod), isReady ? 1 : 0), load: 0 }
  }
}

function costOf({ metadata }: Pod): number {
  return Number(metadata.annotations?.[COST] ?? 0)
}

/** Enough workers to keep each one that has a job, and to hold the running calls. */
export async function workersNeeded(pods: Pod[], annotate: Annotate): Promise<number> {
  const work = await Promise.all(
    pods
      .filter(({ metadata }) => !metadata.deletionTimestamp)
      .map(async (pod) => {
        const { jobs, load } = await workOf(pod)
        if (jobs !== costOf(pod)) await annotate(pod.metadata.name, { [COST]: `${jobs}` })
        return { jobs, load }
      }),
  )
  const withJobs = work.filter(({ jobs }) => jobs > 0).length
  return Math.max(withJobs, Math.ceil(sum(work.map(({ load }) => load))))
}

/** Calls the API's pods in this namespace. With `patch`, it changes one. */
async function callPods(path: string, patch?: object): Promise<unknown> {
  // The kubelet replaces the token from time to time.
  const token = await readFile('/var/run/secrets/kubernetes.io/serviceaccount/token', 'utf8')
  const url = `https://kubernetes.default.svc/api/v1/namespaces/${process.env.NAMESPACE}/pods${path}`
  const response = await fetch(url, {
    method: patch ? 'PATCH' : 'GET',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/merge-patch+json' },
    body: JSON.stringify(patch),
    signal: AbortSignal.timeout(API_MS),
  })
  if (!response.ok) throw new Error(`Kubernetes said ${response.status}: ${await response.text()}`)
  return response.json()
}

async function answer(labelSelector: string): Promise<string> {
  const { items } = (await callPods(`?${new URLSearchParams({ labelSelector })}`)) as {
    items: Pod[]
  }
  const workers = await workersNeeded(items, (pod, annotations) =>
    callPods(`/${pod}`, { metadata: { annotations } }),
  )
  return JSON.stringify({ workers })
}

if (import.meta.main) {
  /** The label selector of each pool's pods, by the pool's path. */
  const selectors = new Map<string, string>(Object.entries(JSON.parse(process.env.POOLS ?? '{}')))
  createServer(({ url = '' }, response) => {
    const selector = selectors.get(url)
    if (!selector) return void response.writeHead(404).end()
    // After an error, KEDA removes no worker.
    answer(selector).then(
      (body) => response.end(body),
      (error: Error) => {
        console.error(`${url}: ${error.message}`, error.cause ?? '')
        response.writeHead(502).end()
      },
    )
  }).listen(8080)
}
