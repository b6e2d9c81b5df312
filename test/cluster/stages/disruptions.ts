import assert from 'node:assert/strict'
import { kubectl, until } from '../kubernetes.ts'
import { Load } from '../load.ts'
import { type Release, WORKERS, WORKING } from '../release.ts'

const UNNOTICED = { failures: [], unknown: 0 }

/** A rolling restart of every Deployment, which no caller and no model may notice. */
export async function restart(release: Release): Promise<void> {
  await release.ensure(WORKING)
  const outcome = await Load.during(release.caller, async () => {
    await kubectl('rollout', 'restart', 'deployment')
    await release.settled()
  })
  assert.deepEqual(outcome, UNNOTICED)
}

/** Deletes every pod in turn, kills a worker outright, and then deletes all pods at once. */
export async function pods(release: Release): Promise<void> {
  await release.ensure(WORKING)
  await Load.during(release.caller, async (load) => {
    async function recovered(what: string, fault: () => Promise<unknown>): Promise<void> {
      const start = performance.now()
      await fault()
      await release.settled()
      await load.progress()
      console.log(`  ${what}: recovered in ${((performance.now() - start) / 1000).toFixed(0)} s`)
    }
    for (const pod of await release.pods()) await recovered(pod.metadata.name, () => remove(pod))
    await recovered('kill -9 of a worker', () => killWorker(release))
    await recovered('all pods at once', async () => Promise.all((await release.pods()).map(remove)))
  })
}

/** The servers get little time to stop. SeaweedFS would use all of its 30 s. */
function remove({ metadata: { name, ownerReferences } }): Promise<string> {
  const grace = ownerReferences[0].kind === 'StatefulSet' ? ['--grace-period=2'] : []
  return kubectl('delete', 'pod', name, '--wait=false', ...grace)
}

async function killWorker(release: Release): Promise<void> {
  const [{ metadata }] = await release.pods(WORKERS)
  const pid = await kubectl('exec', metadata.name, '--', 'pgrep', '--oldest', '--parent', '1')
  // The container may end before the shell has reported its exit.
  await kubectl('exec', metadata.name, '--', 'sh', '-c', `kill -9 ${pid}`).catch(() => {})
  await until("the worker's restart", async () =>
    (await release.pods(WORKERS)).some(
      ({ status }) => status.containerStatuses[0].restartCount > 0,
    ),
  )
}

/** Scales the workers down to one, up, to zero, and back. Calls only wait. */
export async function scale(release: Release): Promise<void> {
  await release.ensure(WORKING)
  const outcome = await Load.during(release.caller, async (load) => {
    for (const replicas of [1, 4, 0, WORKING.workers.replicas]) {
      await kubectl('scale', `deployment/drover-${WORKERS}`, `--replicas=${replicas}`)
      await release.settled()
      if (replicas > 0) await load.progress()
    }
  })
  assert.deepEqual(outcome, UNNOTICED)
}
