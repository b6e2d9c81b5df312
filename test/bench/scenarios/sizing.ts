import { globSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { SERVICES } from '@drover/contracts/ids'
import { until } from '../../fixture/processes.ts'
import { ticksOf } from '../cpu.ts'
import type { Figure } from '../measure.ts'
import { liveMemory } from '../memory.ts'
import { type Load, startBenchModel, startDrover } from '../systems.ts'

const MS_PER_TICK = 10
const WAITING = 500

/** The scripted model takes arguments with no spaces. */
const argsOf = (args: object) => `args=${JSON.stringify(args).replaceAll(' ', '\\u0020')}`
/** Real source, so that it compresses as a real result does. */
const text = readFileSync(join(import.meta.dirname, '../systems.ts'), 'utf8').slice(0, 2048)
const command = 'head -c 3072 /dev/urandom | base64 | tee file-$i'

/** The model waits before each reply, so that commits are not batched more than in a real deployment. */
const WORK: Record<string, Load> = {
  'A small step': { lanes: 100, turns: 300, steps: 10, script: 'ttft=300' },
  'A large step': {
    lanes: 30,
    turns: 30,
    steps: 40,
    script: `ttft=300 chunks=200 ${argsOf({ text })}`,
  },
  'A command': {
    lanes: 6,
    turns: 24,
    steps: 10,
    script: `ttft=200 tool=bash ${argsOf({ command })}`,
  },
}

/** What one step costs each part of a deployment, and what a running turn holds in memory. */
export default async function (): Promise<Figure[]> {
  const model = await startBenchModel()
  const insert = [{ id: 'live-heap', name: join(import.meta.dirname, '../live-heap.ts') }]
  const { stack, load, storedBytes, stop } = await startDrover(model.url, { patch: [{ insert }] })

  async function meters(): Promise<[name: string, value: number, unit: string][]> {
    const [{ wal }] = await stack.query(`select pg_current_wal_lsn() - '0/0' as wal`)
    const objects = globSync(`${stack.env.DROVER_WORKSPACES}/.objects/**`)
      .map((file) => statSync(file))
      .filter((stats) => stats.isFile())
    const processes = [
      ...SERVICES.map((service) => [service, stack.replica(service)] as const),
      ['PostgreSQL', stack.servers.postgres.process] as const,
      ['NATS', stack.servers.nats.process] as const,
    ]
    return [
      ...processes.map(([name, { child }]): [string, number, string] => [
        `CPU of ${name}`,
        ticksOf(child.pid!) * MS_PER_TICK,
        'ms',
      ]),
      ['tables and indexes', (await storedBytes()) / 1024, 'KB'],
      ['WAL', Number(wal) / 1024, 'KB'],
      ['objects', objects.reduce((sum, { size }) => sum + size / 1024, 0), 'KB'],
      ['objects written', objects.length, 'objects'],
    ]
  }

  try {
    await load({ lanes: 64, turns: 800, steps: 10, seconds: 12 })
    const figures: Figure[] = []
    for (const [kind, work] of Object.entries(WORK)) {
      const before = await meters()
      const { requestsPerSecond, seconds } = await load(work)
      for (const [index, [name, value, unit]] of (await meters()).entries()) {
        const each = (value - before[index][1]) / (requestsPerSecond * seconds)
        if (each > 0) figures.push({ measure: `${kind}: ${name}`, value: each, unit })
      }
      figures.push({ measure: `${kind}: rate`, value: requestsPerSecond, unit: 'steps/s' })
    }

    const idle = await liveMemory(stack)
    await fetch(`${model.url}/stats`)
    const content = `steps=0 ttft=600000 ${text.repeat(16)}`
    for (let turn = 0; turn < WAITING; turn++) await stack.api.start(content, { agent: 'echo' })
    let asked = 0
    await until('every model request', async () => {
      asked += ((await (await fetch(`${model.url}/stats`)).json()) as { requests: number }).requests
      return asked >= WAITING
    })
    figures.push({
      measure: 'Live memory of a turn that waits for its model, with 32 KB of history',
      value: (((await liveMemory(stack)) - idle) * 1024) / WAITING,
      unit: 'KB',
    })
    return figures
  } finally {
    await Promise.all([stop(), model.stop()])
  }
}
