import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { bash } from '../caller.ts'
import { kubectl, PATIENCE_SECONDS, until } from '../kubernetes.ts'
import { type Release, SLOTS, WORKERS, WORKING } from '../release.ts'

const [MAX_WORKERS, COOLDOWN_SECONDS] = [3, 5]
/** More than all the workers can hold, so that some always wait. */
const CALLS = MAX_WORKERS * SLOTS + 3

const VALUES = {
  ...WORKING,
  workers: {
    image: WORKING.workers.image,
    autoscaling: {
      maxReplicas: MAX_WORKERS,
      queuedCallsPerWorker: 1,
      cooldownSeconds: COOLDOWN_SECONDS,
    },
  },
}

/** KEDA takes a pool from zero to several workers and back, and leaves the one that has a job. */
export async function autoscale(release: Release): Promise<void> {
  const keda = 'apiservice/v1beta1.external.metrics.k8s.io'
  await kubectl('wait', '--for=condition=Available', keda, `--timeout=${PATIENCE_SECONDS}s`)
  await release.ensure(VALUES)
  const { caller } = release
  const workers = async () => (await release.pods(WORKERS)).map(({ metadata }) => metadata.name)
  async function reach(count: number): Promise<void> {
    const start = performance.now()
    await until(`${count} workers`, async () => (await workers()).length === count)
    console.log(`  ${count} workers after ${((performance.now() - start) / 1000).toFixed(0)} s`)
  }
  await until("the pool's tools", async () =>
    (await release.list('jobs', 'apis/batch/v1')).some(({ status }) => status.succeeded),
  )
  await reach(0)

  const ids = Array.from({ length: CALLS }, (_, index) => `queued-${index}`)
  const effects = async () => (await caller.effects()).filter(({ id }) => ids.includes(id))
  const runs = Promise.all(ids.map((id) => caller.run(id, ['record', { id, held: true }])))
  await reach(MAX_WORKERS)
  await until('every slot to fill', async () => (await effects()).length === MAX_WORKERS * SLOTS)

  // Left to itself, Kubernetes removes the newest pod first. Only that one gets room for the job.
  const all = await workers()
  const newest = all.at(-1)!
  await caller.release(newest)
  const job = 'until [ -e stop ]; do sleep 0.2; done; echo finished > result'
  await caller.run('job', bash(job, { run_in_background: true }))
  await caller.release(...all)
  assert.deepEqual(await runs, Array(CALLS).fill('Recorded.'))
  assert.deepEqual((await effects()).map(({ id }) => id).sort(), ids.toSorted())

  await reach(1)
  // With no call queued or running, only the job can keep this worker past the cooldown.
  await sleep(3 * COOLDOWN_SECONDS * 1000)
  const [kept] = await release.pods(WORKERS)
  assert.deepEqual([kept?.metadata.name, kept?.metadata.deletionTimestamp], [newest, undefined])

  await caller.run('job', bash('touch stop'))
  const ended = await until("the job's end", async () =>
    (await caller.events('job', 'background-job/ended')).at(0),
  )
  assert.equal(ended.data.status, 'exited')
  await reach(0)
  assert.equal(await caller.file('job', 'result'), 'finished\n')
  console.log(
    `  ${CALLS} queued calls ran once each, and the worker with a job stayed until its end`,
  )
}
