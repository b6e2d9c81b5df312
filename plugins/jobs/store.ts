import { randomUUID } from 'node:crypto'
import { actorOf } from '@drover/contracts/actor'
import type { JOB_EVENTS } from '@drover/contracts/background-jobs'
import { hasCode } from '@drover/contracts/errors'
import type { FilesOutcome } from '@drover/contracts/workspaces'
import { type Context, DroverError, type EventDraft, type SessionRef, z } from '@drover/plugin'
import {
  type LostPin,
  lastEvent,
  pinLostKind,
  readEvents,
  type SessionJob,
} from '@drover/plugin/store'
import { JOBS, type LoggedJob, statusOf } from './log.ts'
import { EndJob, type JobEnd, MarkRead, PINS, pinOf, RequestKill, StartJob } from './methods.ts'

/** The `source` of a job's notice. */
const SOURCE = 'job'

export const Config = z.strictObject({
  perSession: z.int().positive().default(8).describe('How many jobs a session may run at once'),
  maxWakes: z
    .int()
    .min(0)
    .default(50)
    .describe("How many turns the ends of jobs may start after a caller's last message"),
})

export const inject = ['rpc', 'persistence', 'journal', 'jobs']

/** Logs the start and the end of each background job, and tells its agent of the end. */
export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  const { rpc, persistence, journal } = ctx

  async function jobsOf(session: SessionRef): Promise<LoggedJob[]> {
    let jobs = JOBS.initial()
    for await (const event of readEvents(persistence, session, { types: JOBS.types }))
      jobs = JOBS.apply(jobs, event)
    return [...jobs.values()]
  }

  async function logOnce(
    { uid }: SessionRef,
    event: EventDraft<keyof typeof JOB_EVENTS>,
  ): Promise<void> {
    const operation = { kind: 'input' as const, events: [event], admitted: true }
    await journal.write(uid, { operation, key: `${event.type} ${event.data.job}` })
  }

  /** Each turn has a new budget, so an agent that always starts another job must be stopped. */
  async function mayWake(session: SessionRef, job: LoggedJob): Promise<boolean> {
    const cancel = await lastEvent(persistence, session, 'cancel/requested')
    if (!job.wakes || (cancel && cancel.seq > job.seq)) return false
    const types = ['inbox/added', 'turn/start'] as const
    let turns = 0
    for await (const event of readEvents(persistence, session, {
      types,
      newestFirst: true,
      pageSize: 8,
    })) {
      if (event.type === 'turn/start') turns++
      else if (!event.data.source) break
    }
    // One of them was the caller's own turn.
    return Math.max(turns, 1) <= config.maxWakes
  }

  /** The notice acts for the callers whose turn started the job, so the same policy applies. */
  async function noticeOf(job: LoggedJob, end: JobEnd): Promise<EventDraft> {
    const { session, ending, output, notice } = end
    const [turn, call, wakes] = await Promise.all([
      lastEvent(persistence, session, 'turn/start', job.seq),
      lastEvent(persistence, session, 'tool/call', job.seq),
      notice === 'steer' && mayWake(session, job),
    ])
    // The output stays out of it: a tool's text must not pass for a message.
    const content = `Background job ${job.job} ${statusOf(ending)}${output && ' job_output has its last output.'}`
    return {
      type: 'inbox/added',
      data: {
        id: randomUUID(),
        mode: wakes ? 'steer' : 'inject',
        content,
        source: SOURCE,
        ...actorOf(turn?.data ?? {}),
        others: call?.data.others,
        metadata: turn?.data.metadata,
      },
    }
  }

  async function endJob(job: LoggedJob, end: JobEnd): Promise<FilesOutcome> {
    const { session, ending, output, notice, files } = end
    const events: EventDraft[] = [
      { type: 'background-job/ended', data: { job: job.job, ...ending } },
    ]
    if (output)
      events.unshift({ type: 'background-job/output', data: { job: job.job, text: output } })
    if (notice !== 'none') events.push(await noticeOf(job, end))
    try {
      const written = await journal.write(session.uid, {
        operation: { kind: 'input', events, admitted: false },
        key: `background-job/ended ${job.job}`,
        files: files && { ...files, cause: 'job' },
      })
      if (written.status === 'moved' || written.status === 'revoked') return written
      return { status: written.status === 'committed' ? 'committed' : 'closed' }
    } catch (error) {
      // The inbox is full. The agent can still find the end with its tools.
      if (hasCode(error, 'OVERLOADED') && notice !== 'none')
        return endJob(job, { ...end, notice: 'none' })
      throw error
    }
  }

  rpc.serve(StartJob, async ({ session, ...started }) => {
    const [record, jobs] = await Promise.all([persistence.load(session.uid), jobsOf(session)])
    const call = record?.ledger.calls.find(({ id }) => id === started.callId)
    if (call?.state !== 'claimed' || call.cancelled)
      throw new DroverError('CONFLICT', 'The call was cancelled, so no job was started.')
    const earlier = jobs.find(({ seq }) => seq > call.seq)
    if (earlier) return { job: earlier.job, after: call.seq }
    if (jobs.filter(({ ending }) => !ending).length >= config.perSession)
      throw new DroverError(
        'CONFLICT',
        `A session may run ${config.perSession} jobs at once. Wait for one, or stop one with job_kill.`,
      )
    // A session's commands run one at a time, so no other call can take this number.
    const job = `job-${jobs.length + 1}`
    await logOnce(session, { type: 'background-job/started', data: { job, ...started } })
    return { job, after: call.seq }
  })

  rpc.serve(RequestKill, ({ session, ...data }) =>
    logOnce(session, { type: 'background-job/kill-requested', data }),
  )
  rpc.serve(MarkRead, ({ session, ...data }) =>
    logOnce(session, { type: 'background-job/read', data }),
  )
  rpc.serve(EndJob, async (end) => {
    const job = (await jobsOf(end.session)).find(({ job }) => job === end.job)
    return job && !job.ending ? endJob(job, end) : { status: 'closed' as const }
  })

  ctx.effect(() =>
    ctx.jobs.handle(pinLostKind(PINS), async ({ uid, payload: pin }: SessionJob<LostPin>) => {
      const session = (await persistence.load(uid))?.info
      const jobs = session ? await jobsOf(session) : []
      const job = jobs.find(({ callId, ending }) => !ending && pinOf(callId) === pin.id)
      if (!session || !job) return
      const ending = { status: 'lost' as const }
      await endJob(job, { session, job: job.job, ending, output: '', notice: 'steer' })
    }),
  )
}
