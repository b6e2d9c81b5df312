import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { SERVICES } from '@drover/contracts/ids'
import { play } from '../../fixture/model.ts'
import { until } from '../../fixture/processes.ts'
import { APART, type Stack, startStack, TEST_TOOLS } from '../../fixture/stack.ts'
import { type Figure, median } from '../measure.ts'

const CHANGES = 15
const STEPS = 20
const REPLICAS = 2 * SERVICES.length

/** Every replica notes when it first gives a new session another version. */
const PROBE = `import { appendFileSync, existsSync } from 'node:fs'
  import { runPeriodically } from 'drover-harness/plugin'
  export const service = ${JSON.stringify(SERVICES)}
  export const inject = ['roster']
  export function apply(ctx) {
    let last
    runPeriodically(ctx, 5, 'probing', async () => {
      if (!existsSync('probing')) return
      const { stored } = await ctx.roster.choose('live', 'default')
      if (stored.version !== last) appendFileSync('seen.log', Date.now() + '\\n')
      last = stored.version
    })
  }`

function seen(stack: Stack): number[] {
  return readFileSync(join(stack.dir, 'seen.log'), 'utf8').split('\n').slice(0, -1).map(Number)
}

/** The time from the start of each change until the last replica acts on it. */
async function timeChanges(stack: Stack, change: (count: number) => Promise<unknown>) {
  const times: number[] = []
  for (let count = 1; count <= CHANGES; count++) {
    await sleep(Math.random() * 400)
    const [before, start] = [seen(stack).length, Date.now()]
    await change(count)
    await until('every replica', () => seen(stack).length >= before + REPLICAS)
    times.push(Math.max(...seen(stack)) - start)
  }
  return times
}

/** Runs of the two agents alternate, so that both meet the same conditions. */
async function timeSteps(stack: Stack): Promise<Figure[]> {
  const content = play(...Array(STEPS).fill(['echo', { text: 'hi' }]))
  const times: Record<string, number[]> = { default: [], live: [] }
  for (let round = 0; round < 120; round++) {
    for (const agent of round % 2 ? ['default', 'live'] : ['live', 'default']) {
      const start = performance.now()
      const { reason } = await stack.api.run(content, { agent })
      if (reason !== 'completed') throw new Error(`a run of ${agent} ended with ${reason}`)
      if (round >= 40) times[agent].push((performance.now() - start) / (STEPS + 1))
    }
  }
  return [
    { measure: 'A step of a stored agent, median', value: median(times.live), unit: 'ms' },
    { measure: 'A step of its base, median', value: median(times.default), unit: 'ms' },
  ]
}

/** Times how soon a change is live on two replicas of each service, and what a step costs. */
export default async function (): Promise<Figure[]> {
  const stack = await startStack({
    processes: [...APART, ...APART],
    patch: [TEST_TOOLS, { insert: [{ id: 'probe', name: './probe.ts' }] }],
    files: { 'probe.ts': PROBE, 'seen.log': '' },
  })
  try {
    const publish = (maxSteps: number) =>
      stack.api.ok('PUT', '/v1/agents/live', { extends: 'default', maxSteps: 100 + maxSteps })
    await publish(0)
    const steps = await timeSteps(stack)
    stack.open('probing')
    await until('the probes', () => seen(stack).length === REPLICAS)
    const announced = await timeChanges(stack, publish)
    const missed = await timeChanges(stack, (version) =>
      stack.query(`
        update stored_agents set entry = entry::jsonb || '{"weights":{"${version}":1}}';
        update stored_agent_tenants set revision = gen_random_uuid()`),
    )
    const figures = Object.entries({
      [`A new version is live on all ${REPLICAS} replicas`]: announced,
      'The same, if every announcement is lost': missed,
    }).flatMap(([measure, times]) => [
      {
        measure: `${measure}, worst of ${CHANGES}`,
        value: Math.max(...times),
        unit: 'ms',
        target: '≤ 1000',
      },
      { measure: `${measure}, median`, value: median(times), unit: 'ms' },
    ])
    return [...figures, ...steps]
  } finally {
    await stack.stop()
  }
}
