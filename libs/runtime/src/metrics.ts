import type { Context } from '@deepseek-ai/cordis'
import { MAIN_LANE } from '@drover/contracts/ids'
import type {} from '@drover/kernel/host'
import type { Counter, Gauge, Histogram } from 'prom-client'

export interface Meters {
  counter<Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label>
  gauge<Label extends string>(name: string, help: string, labelNames: Label[]): Gauge<Label>
  /** Of seconds. */
  histogram<Label extends string>(name: string, help: string, labelNames: Label[]): Histogram<Label>
}

const SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800]

/**
 * Metrics that `/metrics` serves while the plugin is mounted. That needs no key, so no label may hold a tenant's
 * data. `refresh` runs before each scrape. Undefined in a `drover run`, which nobody scrapes.
 */
export async function openMeters(
  ctx: Context,
  refresh?: () => Promise<unknown>,
): Promise<Meters | undefined> {
  if (ctx.host.lane !== MAIN_LANE) return undefined
  const { Counter, Gauge, Histogram, Registry } = await import('prom-client')
  const registry = new Registry()
  const registers = [registry]
  ctx.on('service/metrics', async () => {
    await refresh?.()
    return registry.metrics()
  })
  return {
    counter: (name, help, labelNames) => new Counter({ name, help, labelNames, registers }),
    gauge: (name, help, labelNames) => new Gauge({ name, help, labelNames, registers }),
    histogram: (name, help, labelNames) =>
      new Histogram({ name, help, labelNames, registers, buckets: SECONDS }),
  }
}
