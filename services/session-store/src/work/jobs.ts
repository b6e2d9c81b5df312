import type { Context } from '@deepseek-ai/cordis'
import { hasCode } from '@drover/contracts/errors'
import type { DueJob } from '@drover/plugin/persistence'
import { chore } from '@drover/plugin/serve'

declare module '@deepseek-ai/cordis' {
  interface Context {
    jobs: Jobs
  }
}

/** It may run more than once, and on two replicas at a time. If it throws, it runs again, later each time. */
export type JobHandler = (job: DueJob) => Promise<unknown>

/** Work that the store owes itself. A job commits with its cause: see `store/owe`. */
export interface Jobs {
  /** Returns the function that removes the handler. */
  handle(kind: string, handler: JobHandler): () => void
}

const LEASE_MS = 3000
const MAX_BACKOFF_MS = 10 * 60_000
const MAX_RUNNING = 1000

export const inject = ['persistence', 'journal']

export function apply(ctx: Context): void {
  const { persistence, journal, host, log } = ctx
  const handlers = new Map<string, JobHandler>([['alarm', ({ uid }) => journal.write(uid, { operation: { kind: 'alarm' } })]])
  ctx.provide('jobs', {
    handle(kind, handler) {
      handlers.set(kind, handler)
      return () => handlers.delete(kind)
    },
  })

  /** Jobs run side by side and no round waits for them, so a slow one holds up no other. */
  const running = new Set<string>()
  const done: string[] = []

  async function run(job: DueJob): Promise<void> {
    const { id, kind, attempt, tenant } = job
    running.add(id)
    try {
      await handlers.get(kind)?.(job)
      done.push(id)
      jobs.kick()
    } catch (err) {
      if (hasCode(err, 'UNAVAILABLE')) return
      log.error({ err, kind, attempt, tenant }, 'a job failed, and will be tried again')
      await persistence.postponeJob(id, Math.min(attempt * LEASE_MS, MAX_BACKOFF_MS)).catch(() => {})
    } finally {
      running.delete(id)
    }
  }

  const finish = async (): Promise<void> => (done.length > 0 ? persistence.finishJobs(done.splice(0)) : undefined)
  const jobs = chore(ctx, 250, 'the running of jobs', async () => {
    await finish()
    if (running.size >= MAX_RUNNING) return
    for (const job of await persistence.takeJobs(host.lane, [...handlers.keys()], LEASE_MS)) {
      if (!running.has(job.id) && !done.includes(job.id)) void run(job)
    }
  })
  ctx.on('service/drain', finish)
  ctx.on('store/committed', (commit) => {
    if (commit.jobs.some(({ due }) => due === undefined)) jobs.kick()
  })
}
