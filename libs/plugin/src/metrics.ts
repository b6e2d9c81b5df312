import type { Context } from '@deepseek-ai/cordis'
import type { Counter, Gauge, Histogram } from 'prom-client'

/** Creates prom-client metrics. */
export interface Metrics {
  counter<Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label>
  gauge<Label extends string>(name: string, help: string, labelNames: Label[]): Gauge<Label>
  /** A histogram of durations in seconds, with buckets from 5 ms to 30 minutes. */
  histogram<Label extends string>(name: string, help: string, labelNames: Label[]): Histogram<Label>
}

const SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800]

/**
 * Adds metrics to the service's `/metrics` until the plugin is unloaded. That route needs no key,
 * so never put a tenant's data in a label. `refresh` runs before each scrape.
 *
 * Returns undefined under `drover run`, where nothing is scraped.
 *
 * @example
 * const metrics = await openMetrics(ctx)
 * const lookups = metrics?.counter('lookups_total', 'Lookups, by outcome', ['outcome'])
 * lookups?.inc({ outcome: 'hit' })
 */
export async function openMetrics(
  ctx: Context,
  refresh?: () => Promise<unknown>,
): Promise<Metrics | undefined> {
  if (ctx.host.isOneOff) return undefined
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
