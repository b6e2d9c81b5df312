import type { Context } from '@drover/plugin'
import { openMetrics } from '@drover/plugin'
import { sql } from '@drover/plugin/store'
import { LRUCache } from 'lru-cache'

export const inject = ['nats', 'database', 'jobs', 'turnCounts']

/**
 * Reports the pending work of the whole deployment. Every replica reports the same values, so
 * aggregate them with `max`.
 */
export async function apply(ctx: Context): Promise<void> {
  const { nats, jobs, turnCounts } = ctx
  const { db } = ctx.database
  // Scraping needs no key, so the counts are cached to limit the load on NATS and PostgreSQL.
  const cache = new LRUCache({
    max: 1,
    ttl: 1000,
    fetchMethod: () => Promise.allSettled([countQueues(), countSessionsAndJobs()]),
  })
  const metrics = await openMetrics(ctx, () => cache.fetch(0))
  if (!metrics) return
  const depth = metrics.gauge(
    'drover_queue_depth',
    'Messages on a JetStream work queue that no consumer has taken.',
    ['queue'],
  )
  const sessions = metrics.gauge(
    'drover_sessions',
    'Sessions that are running, or queued for admission.',
    ['state'],
  )
  const unrelayed = metrics.gauge(
    'drover_unrelayed_sessions',
    'Sessions with events that have not reached the event stream after 10 s.',
    [],
  )
  const failingJobs = metrics.gauge(
    'drover_failing_jobs',
    'Store jobs, such as erasures, that have been tried more than 3 times.',
    [],
  )

  async function countQueues(): Promise<void> {
    const queues = await nats.queueDepths().finally(() => depth.reset())
    for (const { name, waiting } of queues) depth.set({ queue: name }, waiting)
  }

  async function countSessionsAndJobs(): Promise<void> {
    sessions.set({ state: 'running' }, turnCounts.running)
    sessions.set({ state: 'queued' }, turnCounts.queued)
    const { rows } = await sql<{ late: number }>`
      select count(*)::int as late from sessions
      where unrelayed and updated_at < now() - interval '10 seconds'`.execute(db)
    unrelayed.set(rows[0]?.late ?? 0)
    failingJobs.set(await jobs.countFailing())
  }
}
