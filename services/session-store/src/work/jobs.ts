import type { Context } from '@deepseek-ai/cordis'
import { hasCode } from '@drover/contracts/errors'
import type { DueJob } from '@drover/plugin/persistence'
import { chore } from '@drover/plugin/serve'

declare module '@deepseek-ai/cordis' {
  interface Context {
    jobs: Jobs
  }
}

/** It may run more than once, and on two replicas at a time. If it throws, it runs again when its lease ends. */
export type JobHandler = (job: DueJob) => Promise<unknown>

/** Work that the store owes itself. A job commits with its cause: see `store/owe`. */
export interface Jobs {
  /** Returns the function that removes the handler. */
  handle(kind: string, handler: JobHandler): () => void
}

const LEASE_MS = 3000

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

  async function run(job: DueJob): Promise<string[]> {
    try {
      await handlers.get(job.kind)?.(job)
      return [job.id]
    } catch (err) {
      if (!hasCode(err, 'UNAVAILABLE'))
        log.error({ err, kind: job.kind, attempt: job.attempt, tenant: job.tenant }, 'a job failed, and will be tried again')
      return []
    }
  }

  const jobs = chore(ctx, 250, 'the running of jobs', async () => {
    const due = await persistence.takeJobs(host.lane, [...handlers.keys()], LEASE_MS)
    if (due.length === 0) return
    await persistence.finishJobs((await Promise.all(due.map(run))).flat())
    jobs.kick()
  })
  ctx.on('store/committed', (commit) => {
    if (commit.jobs.some(({ due }) => due === undefined)) jobs.kick()
  })
}
