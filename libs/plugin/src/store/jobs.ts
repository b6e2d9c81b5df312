import type { Transaction } from './database.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Durable jobs and timers. In session-store only. */
    jobs: Jobs
  }
}

/** Work for session-store to do later. A timer is a job with a `due` time. */
export interface Job {
  /** Selects the handler. Start it with your plugin's name, as in `reminders/send`. */
  kind: string
  /** Any JSON value. */
  payload?: unknown
  /** The earliest time to run the job, in milliseconds since the epoch. The default is now. */
  due?: number
}

/**
 * The `due` of a job that no handler runs. Such a job only holds data that must commit with events.
 * Its plugin takes it from the table `jobs` in batches.
 */
export const NEVER_DUE = Date.UTC(9999, 0)

/** A job that is not part of a commit of events, and so must say whom it belongs to. */
export interface NewJob extends Job {
  /** Tenants take turns to run their jobs, so one tenant's backlog does not delay the others. */
  tenant: string
  /** The uid of the job's session, if it has one. Erasing the session deletes the job. */
  uid?: string
  /**
   * Names the job among the tenant's jobs of this kind. Adding a job with the same key replaces it,
   * and `cancel` removes it.
   */
  key?: string
}

/** A job as its handler receives it. The payload is not checked against `Payload`. */
export interface DueJob<Payload = unknown> extends Omit<NewJob, 'due'> {
  /** Stays the same when the job is retried, so it can serve as an idempotency key. */
  id: string
  payload: Payload
  /** 1 on the first try. */
  attempt: number
}

/** A due job that belongs to a session, as every job from `store/before-commit` does. */
export interface SessionJob<Payload = unknown> extends DueJob<Payload> {
  uid: string
}

/** How many jobs of one kind a replica runs at a time. */
export interface JobLimits {
  /** In all. The default is 1,000. */
  total: number
  /** For one tenant. The default is 200. */
  perTenant: number
}

/**
 * Jobs are rows in PostgreSQL, so they survive a crash or a restart. Each one runs at least once,
 * on any replica. To commit a job together with events, return it from `store/before-commit`.
 *
 * @example
 * ctx.effect(() => ctx.jobs.handle('reports/send', ({ payload }: DueJob<string>) => send(payload)))
 * const due = Date.now() + 60_000
 * await ctx.jobs.add([{ kind: 'reports/send', tenant, key: 'weekly', payload: address, due }])
 */
export interface Jobs {
  /**
   * Sets the handler for a kind of job, and returns a function that removes it. Jobs wait for as
   * long as their kind has no handler.
   *
   * The handler must be idempotent: a job may run more than once, even on two replicas at the same
   * time. If it throws, the job is retried without limit, after 3 seconds for each attempt so far
   * and 10 minutes at most.
   */
  handle<Due extends DueJob>(
    kind: string,
    handler: (job: Due) => Promise<unknown>,
    limits?: JobLimits,
  ): () => void
  /**
   * Stores jobs. With `tx`, they exist only if that transaction commits. It throws if two jobs in
   * the list would replace each other.
   */
  add(jobs: readonly NewJob[], tx?: Transaction): Promise<void>
  /**
   * Removes the job that has this key, and returns whether there was one. It does not stop a
   * handler that is already running.
   */
  cancel(job: { tenant: string; kind: string; key: string }, tx?: Transaction): Promise<boolean>
  /**
   * Finishes a running job and adds the jobs that follow it, in one statement. They are added once,
   * however often the job runs, and not at all if it was cancelled or replaced meanwhile. Use it
   * for recurring timers and for work in stages.
   */
  finish(job: DueJob, next: readonly NewJob[]): Promise<void>
  /** How many jobs have been tried more than three times and have not succeeded yet. */
  countFailing(): Promise<number>
  /** Checks for due jobs now. Otherwise a replica finds a new job within 250 ms. */
  runNow(): void
}
