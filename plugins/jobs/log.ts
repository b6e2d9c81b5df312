/** A session's jobs, as its log has them. */
import type { JobEnding } from '@drover/contracts/background-jobs'
import type { EventData, Projection } from '@drover/plugin'

export interface LoggedJob extends EventData<'background-job/started'> {
  /** The seq of its `background-job/started`. */
  seq: number
  /** Unset while it runs. `elsewhere` is a job of the session that this one was forked from. */
  ending?: JobEnding | 'elsewhere'
  /** The seq of its `background-job/ended`. A `background-job/output` comes just before that. */
  endedAt?: number
  /** The call that was given its last output. */
  readBy?: string
}

const types = [
  'background-job/started',
  'background-job/ended',
  'background-job/read',
  'session/forked',
] as const

/** The jobs by id, in the order of their start. */
export const JOBS: Projection<Map<string, LoggedJob>, (typeof types)[number]> = {
  name: 'jobs',
  types,
  initial: () => new Map(),
  apply(jobs, { type, data, seq }) {
    if (type === 'background-job/started') return jobs.set(data.job, { ...data, seq })
    if (type === 'session/forked') {
      for (const job of jobs.values()) job.ending ??= 'elsewhere'
      return jobs
    }
    const job = jobs.get(data.job)
    if (!job) return jobs
    const change =
      type === 'background-job/read' ? { readBy: data.callId } : { ending: data, endedAt: seq }
    return jobs.set(data.job, { ...job, ...change })
  },
}

/** Completes a sentence that starts with the job's id. */
export function statusOf(ending: LoggedJob['ending']): string {
  if (!ending) return 'is running.'
  if (ending === 'elsewhere') return 'did not come along when this session was forked or imported.'
  const { status, exitCode, reason, filesError } = ending
  const summary = {
    exited: `exited with code ${exitCode}.`,
    killed: `was killed: ${reason}.`,
    lost: 'was lost with its worker, and was not restarted. Its unread output is gone, and so is what it wrote after the last call that changed files. Start it again if you still need it.',
  }
  return filesError
    ? `${summary[status]} Its files were not committed: ${filesError}`
    : summary[status]
}
