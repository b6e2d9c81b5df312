/** Runs the stages against kubectl's current context. The script `run` prepares that. */
import { parseArgs } from 'node:util'
import { run } from './kubernetes.ts'
import { Release } from './release.ts'
import { admission } from './stages/admission.ts'
import { autoscale } from './stages/autoscale.ts'
import { pods, restart, scale } from './stages/disruptions.ts'
import { install } from './stages/install.ts'
import { plugins } from './stages/plugins.ts'
import { upgrade } from './stages/upgrade.ts'

const STAGES = { admission, install, plugins, restart, pods, scale, autoscale, upgrade }

const { values, positionals } = parseArgs({
  options: { list: { type: 'boolean' } },
  allowPositionals: true,
})
const unknown = positionals.find((name) => !Object.hasOwn(STAGES, name))
if (unknown) {
  console.error(`There is no stage "${unknown}". The stages are: ${Object.keys(STAGES).join(', ')}`)
  process.exit(2)
}
const chosen = Object.entries(STAGES).filter(
  ([name]) => positionals.length === 0 || positionals.includes(name),
)
if (values.list) {
  console.log(chosen.map(([name]) => name).join(' '))
  process.exit()
}

const interrupted = new Promise<never>((_resolve, reject) => {
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => reject(new Error(signal)))
})
const release = new Release()

async function runStages(): Promise<void> {
  await release.prepare()
  let keda = process.env.KEDA_MANIFESTS
  for (const [name, stage] of chosen) {
    // KEDA takes a minute to start, so it starts early, but not while the install is timed.
    if (keda && name !== 'admission' && name !== 'install') {
      await run('kubectl', ['apply', '--server-side', '--kustomize', keda])
      keda = undefined
    }
    console.log(name)
    const start = performance.now()
    await stage(release)
    console.log(`  passed in ${Math.round((performance.now() - start) / 1000)} s`)
  }
}

try {
  await Promise.race([runStages(), interrupted])
} catch (error) {
  console.error(await release.describe().catch(String))
  console.error(error)
  process.exitCode = 1
}
await release.remove()
process.exit()
