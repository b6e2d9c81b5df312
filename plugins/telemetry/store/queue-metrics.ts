import type { Context } from '@deepseek-ai/cordis'
import { STREAMS } from '@drover/contracts/subjects'
import { openMeters } from '@drover/runtime/metrics'
import { sql } from 'kysely'
import { LRUCache } from 'lru-cache'

export const inject = ['bus', 'database', 'admission']

/** What waits, in the whole deployment. Every replica reports the same, so take the maximum. */
export async function apply(ctx: Context): Promise<void> {
  const { bus, admission, host } = ctx
  const { db } = ctx.database
  // Anyone may scrape, so scrapes that come close together share one look at the servers.
  const looks = new LRUCache({
    max: 1,
    ttl: 1000,
    fetchMethod: () => Promise.allSettled([countQueues(), countOwed()]),
  })
  const meters = await openMeters(ctx, () => looks.fetch(0))
  if (!meters) return
  const depth = meters.gauge(
    'drover_queue_depth',
    'Work on a JetStream queue that nobody has taken.',
    ['queue'],
  )
  const sessions = meters.gauge('drover_sessions', 'Sessions that run, or wait for admission.', [
    'state',
  ])
  const unrelayed = meters.gauge(
    'drover_unrelayed_sessions',
    'Sessions whose events are 10 s late for the stream.',
    [],
  )
  const retried = meters.gauge(
    'drover_failing_jobs',
    "Jobs of the store's own, such as erasures, tried over 3 times.",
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

  async function countOwed(): Promise<void> {
    sessions.set({ state: 'running' }, admission.running.total)
    sessions.set({ state: 'queued' }, admission.backlog.total)
    const { rows } = await sql<{ late: number; failing: number }>`select
      (select count(*)::int from sessions where unrelayed and updated_at < now() - interval '10 seconds') as late,
      (select count(*)::int from jobs where lane = ${host.lane} and attempts > 3) as failing`.execute(
      db,
    )
    unrelayed.set(rows[0]?.late ?? 0)
    retried.set(rows[0]?.failing ?? 0)
  }
}
