// NEIGHBOURS=name,name picks files of ../neighbours. By default, all of them run.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Api } from '../../fixture/api.ts'
import { obey, play } from '../../fixture/model.ts'
import {
  APART,
  type Stack,
  type StackOptions,
  startStack,
  TEST_TOOLS,
} from '../../fixture/stack.ts'
import { tenantOf } from '../../fixture/tenants.ts'
import { type Figure, median } from '../measure.ts'

/** What one tenant does to the deployment. */
export interface Neighbour {
  name: string
  options?: StackOptions
  /** More fields of the other tenant's run. */
  shortTurn?: object
  prepare?(stack: Stack, noisy: Api): Promise<void>
  /** Resolves when the disturbance is over. */
  disturb(stack: Stack, noisy: Api): Promise<unknown>
}

/** It is JSON, so that it can fit an output schema. */
const ANSWER = '"short turn"'
const SHORT_TURN = play(['effect', { text: ANSWER }])

function peakMegabytes({ child }: Stack['replicas'][number]): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))![1]) / 1024
}

async function measure({
  name,
  options = {},
  shortTurn: more,
  prepare,
  disturb,
}: Neighbour): Promise<Figure[]> {
  const { patch = [], script = obey } = options
  const stack = await startStack({
    processes: APART,
    ...options,
    patch: [TEST_TOOLS, ...patch.filter((entry) => entry !== TEST_TOOLS)],
    script: (request) => (request.prompt === SHORT_TURN ? obey : script)(request),
  })

  try {
    const [noisy, quiet] = [await tenantOf(stack, 'noisy'), await tenantOf(stack, 'quiet')]
    const shortTurn = async () => {
      const started = performance.now()
      const outcome = await quiet.run(SHORT_TURN, more)
      if (outcome.text !== ANSWER)
        throw new Error(`the other tenant's turn failed: ${JSON.stringify(outcome)}`)
      return performance.now() - started
    }
    for (let turn = 0; turn < 20; turn++) await shortTurn()
    await prepare?.(stack, noisy)

    let over = false
    const disturbance = disturb(stack, noisy).finally(() => (over = true))
    disturbance.catch(() => {})
    const times: number[] = []
    while (!over) times.push(await sleep(50).then(shortTurn))
    await disturbance

    const [largest] = stack.replicas
      .filter(({ alive }) => alive)
      .toSorted((a, b) => peakMegabytes(b) - peakMegabytes(a))
    const spread = `worst of ${times.length}, median ${Math.round(median(times))} ms`
    return [
      {
        measure: `${name}: another tenant's turn (${spread})`,
        value: Math.max(...times),
        unit: 'ms',
      },
      {
        measure: `${name}: the largest process (${largest.services})`,
        value: peakMegabytes(largest),
        unit: 'MB',
      },
    ]
  } finally {
    await stack.stop()
  }
}

/** While one tenant misbehaves, another runs one short turn after another: a tool call and an answer. */
export default async function () {
  const folder = join(import.meta.dirname, '../neighbours')
  const names =
    process.env.NEIGHBOURS?.split(',') ??
    readdirSync(folder).map((file) => file.replace(/\.ts$/, ''))
  const figures: Figure[] = []
  for (const name of names) {
    console.error(`  ${name}`)
    figures.push(...(await measure((await import(join(folder, `${name}.ts`))).default)))
  }
  return figures
}
