import { JobEnding, JobId } from '@drover/contracts/background-jobs'
import { SessionRef } from '@drover/contracts/sessions'
import { FilesCommit, type FilesOutcome } from '@drover/contracts/workspaces'
import { method, z } from '@drover/plugin'

const OneJob = z.object({ session: SessionRef, job: JobId })

/** Starts the id of each of this plugin's pins. */
export const PINS = 'jobs'

/** The id of the pin that a job holds on its workspace. It exists before the job has an id. */
export const pinOf = (callId: string): string => `${PINS}/${callId}`

/**
 * Logs a job's start. `after` is the seq of its call: any later cancel applies to it. Throws
 * CONFLICT if the session has too many jobs, or the call is no longer running.
 */
export const StartJob = method<{ job: string; after: number }>()(
  'session-store',
  'job.start',
  z.object({ session: SessionRef, callId: z.string(), command: z.string(), wakes: z.boolean() }),
  'tool-executor',
)

/** Asks the worker that has a job to kill it. */
export const RequestKill = method()('session-store', 'job.kill', OneJob, 'tool-executor')

/** Logs that a call was given an ended job's last output. Only the first call counts. */
export const MarkRead = method()(
  'session-store',
  'job.read',
  OneJob.extend({ callId: z.string() }),
  'tool-executor',
)

/** Logs a job's end, together with its files. Only the first end of a job counts. */
export const EndJob = method<FilesOutcome>()(
  'session-store',
  'job.end',
  OneJob.extend({
    ending: JobEnding,
    output: z.string(),
    /** `none` if a call is about to report the end, and `inject` if it must not start a turn. */
    notice: z.enum(['steer', 'inject', 'none']),
    files: FilesCommit.optional(),
  }),
  'tool-executor',
)

/** The parameters of `EndJob`. */
export type JobEnd = z.infer<typeof EndJob.params>
