import type { Context } from '@deepseek-ai/cordis'
import { STREAMS } from '@drover/contracts/subjects'
import { openMeters } from '@drover/runtime/metrics'
import { sql } from 'kysely'
import { LRUCache } from 'lru-cache'

export const inject = ['bus', 'database', 'admission']

/**
 * Reports the pending work of the whole deployment. Every replica reports the same values, so
 * aggregate them with `max`.
 */
export async function apply(ctx: Context): Promise<void> {
  const { bus, admission, host } = ctx
  const { db } = ctx.database
  // Scraping needs no key, so the counts are cached to limit the load on NATS and PostgreSQL.
  const cache = new LRUCache({
    max: 1,
    ttl: 1000,
    fetchMethod: () => Promise.allSettled([countQueues(), countSessionsAndJobs()]),
  })
  const meters = await openMeters(ctx, () => cache.fetch(0))
  if (!meters) return
  const depth = meters.gauge(
    'drover_queue_depth',
    'Messages on a JetStream work queue that no consumer has taken.',
    ['queue'],
  )
  const sessions = meters.gauge('drover_sessions', 'Sessions that are running, or queued for admission.', [
    'state',
  ])
  const unrelayed = meters.gauge(
    'drover_unrelayed_sessions',
    'Sessions with events that have not reached the event stream after 10 s.',
    [],
  )
  const failingJobs = meters.gauge(
    'drover_failing_jobs',
    'Store jobs, such as erasures, that have been tried more than 3 times.',
    [],
  )

  async function countQueues(): Promise<void> {
    const consumers = await Array.fromAsync(
      (await bus.jetStream()).consumers.list(STREAMS.work),
    ).finally(() => depth.reset())
    const prefix = `${host.lane}-`
    for (const { name, num_pending } of consumers)
      if (name.startsWith(prefix)) depth.set({ queue: name.slice(prefix.length) }, num_pending)
  }

  async function countSessionsAndJobs(): Promise<void> {
    sessions.set({ state: 'running' }, admission.running.total)
    sessions.set({ state: 'queued' }, admission.backlog.total)
    const { rows } = await sql<{ late: number; failing: number }>`select
      (select count(*)::int from sessions where unrelayed and updated_at < now() - interval '10 seconds') as late,
      (select count(*)::int from jobs where lane = ${host.lane} and attempts > 3) as failing`.execute(
      db,
    )
    unrelayed.set(rows[0]?.late ?? 0)
    failingJobs.set(rows[0]?.failing ?? 0)
  }
}
