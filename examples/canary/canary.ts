// A team publishes an agent, tries a new version on 10% of its sessions, compares the two and rolls back.
//   DROVER_URL=http://127.0.0.1:3080 DROVER_API_KEY=... node examples/canary/canary.ts
import { Drover } from 'drover-harness/client'

const USERS = 8
/** The comparison waits for this many turns of the new version. */
const SAMPLE = 10

const drover = new Drover({
  url: process.env.DROVER_URL ?? 'http://127.0.0.1:3080',
  key: process.env.DROVER_API_KEY ?? '',
})
const support = drover.agent('support')

async function report() {
  return (await drover.usage({ agent: support.name, groupBy: ['version'] })).items
}

/** Users who each start one session after another, until `signal` aborts. */
async function load(signal: AbortSignal): Promise<void> {
  const user = async (): Promise<void> => {
    while (!signal.aborted) {
      const { reason, error } = await drover.run({
        agent: support.name,
        content: 'Where is my order?',
      })
      if (reason !== 'completed') throw new Error(`a turn failed: ${error?.message ?? reason}`)
    }
  }
  await Promise.all(Array.from({ length: USERS }, user))
}

async function tryNewVersion(stable: number): Promise<void> {
  const prompt = 'You answer questions about orders. Explain each step in full.'
  const { version: canary } = await support.publish({ extends: 'default', prompt, maxSteps: 10 })
  await support.split({ [stable]: 90, [canary]: 10 })
  console.log(`Version ${canary} has 10% of the traffic.`)

  let versions = await report()
  while (!versions.some(({ version, turns }) => version === canary && turns >= SAMPLE)) {
    await new Promise((resolve) => setTimeout(resolve, 200))
    versions = await report()
  }
  console.table(
    versions.map(({ version, turns, failures, steps, latencyMs, usage }) => ({
      version,
      turns,
      failures,
      steps,
      'mean ms': latencyMs?.mean,
      'tokens a turn': Math.round((usage.inputTokens + usage.outputTokens) / turns),
      cost: usage.cost,
    })),
  )
  console.log(`Rolled back to version ${await support.rollBack()}.`)
}

const prompt = 'You answer questions about orders. Be brief.'
const { version } = await support.publish({ extends: 'default', prompt, maxSteps: 10 })
// With no split the newest version runs, so the next one would get all the traffic.
await support.split({ [version]: 100 })
console.log(`Version ${version} is live.`)

const done = new AbortController()
await Promise.all([load(done.signal), tryNewVersion(version).finally(() => done.abort())])
