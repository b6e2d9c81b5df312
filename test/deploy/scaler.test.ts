import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, it, onTestFinished } from 'vitest'
import { type Pod, workersNeeded } from '../../deploy/helm/drover/files/scaler.ts'

const COST = 'controller.kubernetes.io/pod-deletion-cost'

interface Worker {
  /** Left out for a worker that does not answer. */
  jobs?: number
  load?: number
  cost?: number
  ready?: boolean
  stopping?: boolean
}

async function podOf([name, worker]: [string, Worker]): Promise<Pod> {
  const { jobs, load = 0, cost, ready = true, stopping } = worker
  const server = createServer((_request, response) => {
    if (jobs === undefined) return void response.destroy()
    response.end(
      `# TYPE drover_background_jobs gauge\ndrover_background_jobs ${jobs}\ndrover_worker_load{pool="a"} ${load}\n`,
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const containerPort = (server.address() as AddressInfo).port
  return {
    metadata: {
      name,
      annotations: cost ? { [COST]: `${cost}` } : undefined,
      deletionTimestamp: stopping ? '2030-01-01T00:00:00Z' : undefined,
    },
    spec: { containers: [{ ports: [{ name: 'http', containerPort }] }] },
    status: {
      podIP: '127.0.0.1',
      conditions: [{ type: 'Ready', status: ready ? 'True' : 'False' }],
    },
  }
}

it.each<[string, Record<string, Worker>, number, Record<string, string>]>([
  ['lets an idle pool go to zero', { a: { jobs: 0 }, b: { jobs: 0, cost: 1 } }, 0, { b: '0' }],
  [
    'keeps and marks each worker that has a job',
    { a: { jobs: 3 }, b: { jobs: 0, load: 0.5 }, c: { jobs: 1, cost: 1 } },
    2,
    { a: '3' },
  ],
  [
    'keeps room for the running calls',
    { a: { jobs: 0, load: 1 }, b: { jobs: 0, load: 0.1 }, c: { jobs: 0, load: 0.1 } },
    2,
    {},
  ],
  [
    'keeps a silent worker, unless it is unready and had no job',
    { a: {}, b: { ready: false, cost: 2 }, c: { ready: false } },
    2,
    { a: '1' },
  ],
  [
    'asks for no new worker in place of one that is stopping',
    { a: { jobs: 1, stopping: true } },
    0,
    {},
  ],
])('%s', async (_name, workers, needed, costs) => {
  const pods = await Promise.all(Object.entries(workers).map(podOf))
  const marked: Record<string, unknown> = {}
  const annotate = async (pod: string, annotations: Record<string, string>) => {
    marked[pod] = annotations[COST]
  }
  expect([await workersNeeded(pods, annotate), marked]).toEqual([needed, costs])
})

it('gives no figure if it cannot mark a worker that has a job', async () => {
  const pods = [await podOf(['a', { jobs: 1 }])]
  const refuse = () => Promise.reject(new Error('forbidden'))
  await expect(workersNeeded(pods, refuse)).rejects.toThrow('forbidden')
})
