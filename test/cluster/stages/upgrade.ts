import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdtempDisposableSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { bash } from '../caller.ts'
import { kubectl, until } from '../kubernetes.ts'
import { Load } from '../load.ts'
import { RECORDING, type Release, ROOT, repository, WORKING } from '../release.ts'

const { RELEASED = '' } = process.env
const CHART = 'deploy/helm/drover'
const SESSIONS = ['old-1', 'old-2', 'old-3']

const FILL = `set -e
mkdir -p 'a folder/deep' empty many && head -c 3000000 /dev/urandom > 'a folder/deep/random.bin'
printf '#!/bin/sh\\n' > tool && chmod +x tool && ln -s tool link
for n in $(seq 200); do echo "$n $RANDOM" > many/$n; done
git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm first`

/**
 * A digest of every name, type, permission and link, and one of every byte. It leaves out the
 * setgid bit, which the volume's `fsGroup` gives to folders.
 */
const DIGEST = `find . -mindepth 1 -printf '%m %y %p %l\\n' | sed -E 's/^2([0-7]{3}) /\\1 /' | sort | sha256sum
find . -type f -exec sha256sum {} + | sort | sha256sum`

const OLD_VALUES = {
  ...RECORDING,
  image: { repository: repository('drover-released'), tag: RELEASED },
  // Its own requests do not fit on two CPUs, and its processes use all the time that they get to stop.
  defaults: { replicas: 1, drainSeconds: 10, resources: { requests: { cpu: '20m' } } },
  workers: { replicas: 2, drainSeconds: 20, autoscaling: { mode: 'none' } },
}

/** Upgrades the last release's chart and image under load, and then removes its shared volume. */
export async function upgrade(release: Release): Promise<void> {
  await release.uninstall()
  using folder = mkdtempDisposableSync(join(tmpdir(), 'drover-released-'))
  const archive = execFileSync('git', ['archive', RELEASED, CHART], { cwd: ROOT })
  execFileSync('tar', ['--extract'], { cwd: folder.path, input: archive })
  await release.apply(OLD_VALUES, join(folder.path, CHART))
  await release.settled()

  const { caller } = release
  const digests = () => Promise.all(SESSIONS.map((session) => caller.run(session, bash(DIGEST))))
  await Promise.all(SESSIONS.map((session) => caller.run(session, bash(FILL))))
  const before = await digests()
  assert.equal(new Set(before).size, SESSIONS.length, `each workspace has its own files: ${before}`)

  await Load.during(caller, async (load) => {
    await release.ensure(WORKING)
    await load.progress()
    await until('the old workspaces to be copied', async () => {
      const store = ['exec', 'deployment/drover-session-store', '--']
      const metrics = await kubectl(...store, 'curl', '--silent', 'http://127.0.0.1:3080/metrics')
      return /^drover_old_workspaces 0$/m.test(metrics)
    })
    await kubectl('delete', 'persistentvolumeclaim', 'drover-workspaces', '--wait=false')
    await release.apply(WORKING)
    await until('the old volume to go', async () =>
      (await release.list('persistentvolumeclaims')).every(
        ({ metadata }) => metadata.name !== 'drover-workspaces',
      ),
    )
    await release.settled()
  })
  assert.deepEqual(await digests(), before)
  console.log(`  the workspaces of ${RELEASED} are whole, and its volume is gone`)
}
