import type { Context } from '@deepseek-ai/cordis'
import type { DueJob, SessionRecord } from '@drover/plugin/persistence'
import type { JobLimits } from '@drover/plugin/store'
import { answerCall } from '../../approvals/store/answer-call.ts'
import { type Batch, type Erased, jobFor, nextPass, STAGES, uidsOf } from './batch.ts'
import type { Erasure } from './erasure.ts'
import { fileEraser } from './files.ts'
import { openRuns, openUsage, survey } from './loose-ends.ts'
import { pacer } from './pacer.ts'
import { deleteRows } from './rows.ts'
import { StreamEraser } from './streams.ts'

/** Each job holds a batch in memory. The pacers, and not these limits, decide how fast the work goes. */
const LIMITS: JobLimits = { total: 32, perTenant: 2 }
/** Removing a workspace is one long step for the volume, so only a few are removed at a time. */
const FILE_LIMITS: JobLimits = { total: 4, perTenant: 1 }
/** A caller that deletes a session and at once repeats one of its runs is not told that the new run was rejected. */
const REJECT_AFTER_MS = 1000
/** The reply to one of these may be on its way while the survey looks, so each pass looks for them again. */
const LATEST_RUNS = 10

/** Handles the jobs that follow an erasure. Each stage may be repeated, and commits the next one as it ends. */
export function handleCleanUp(ctx: Context, erasure: Erasure): void {
  const { bus, persistence, journal, dispatcher, jobs, host } = ctx
  const { db } = ctx.database
  const paceOf = { postgres: pacer(host.stopping), nats: pacer(host.stopping) }
  const streamsOf = (tenant: string): StreamEraser =>
    new StreamEraser(bus, persistence, tenant, paceOf.nats(tenant))
  const eraseFiles = fileEraser(bus)

  /** A parent that outlives its subagent must not wait for it for ever. */
  async function releaseParent({ info: { parent } }: SessionRecord): Promise<void> {
    const error = { code: 'SESSION_NOT_FOUND', message: "The subagent's session was deleted." }
    if (parent) await answerCall(journal, parent.uid, { callId: parent.callId, error })
  }

  /** Each pass does this again, for a message that was lost, or a subagent that was being started. */
  async function stopWork(tenant: string, batch: Batch): Promise<void> {
    const records = batch.sessions.map(({ record }) => record)
    for (const record of records) dispatcher.dismiss(record)
    await erasure.eraseChildren(tenant, uidsOf(batch))
    await Promise.all(records.map(releaseParent))
    await streamsOf(tenant).removeWork(records.map(({ info }) => info))
  }

  async function stop(job: DueJob, batch: Batch): Promise<void> {
    const { tenant } = job
    const pace = paceOf.postgres(tenant)
    await stopWork(tenant, batch)
    const next = jobFor(STAGES.survey, batch)
    for (const { record, unanswered } of batch.sessions) {
      const { uid } = record.info
      const runs = [...unanswered, ...(await openRuns(db, pace, record))]
      if (runs.length > 0)
        next.push({
          tenant,
          uid,
          kind: STAGES.reject,
          payload: runs,
          due: batch.erasedAt + REJECT_AFTER_MS,
        })
      for (const usage of await openUsage(db, pace, record)) next.push({ tenant, uid, ...usage })
    }
    await jobs.finish(job, next)
    host.hooks.notify('store/erased', undefined, [])
  }

  /** Notes which subjects the sessions have messages on, while their events are still there to say so. */
  async function noteSubjects(job: DueJob, batch: Batch): Promise<void> {
    const sessions = new Map<string, Erased>(
      batch.sessions.map((erased) => [erased.record.info.uid, erased]),
    )
    for await (const page of survey(db, paceOf.postgres(job.tenant), uidsOf(batch))) {
      const olderRuns = page.flatMap(({ uid, types, runs }) => {
        const erased = sessions.get(uid) as Erased
        erased.types = [...new Set([...erased.types, ...types])]
        erased.runs.push(...runs)
        return erased.runs.splice(0, erased.runs.length - LATEST_RUNS)
      })
      await streamsOf(job.tenant).removeReplies(olderRuns, batch.replies)
    }
    await jobs.finish(job, jobFor(STAGES.clean, batch))
  }

  async function clean({ tenant }: DueJob, batch: Batch): Promise<void> {
    const streams = streamsOf(tenant)
    const runs = batch.sessions.flatMap(({ runs }) => runs)
    await stopWork(tenant, batch)
    await deleteRows(db, paceOf.postgres(tenant), uidsOf(batch))
    await streams.removeReplies(runs, batch.replies)
    await streams.removeEvents(batch.sessions)
  }

  async function removeFiles(_job: DueJob, { sessions }: Batch): Promise<void> {
    for (const { record } of sessions) await eraseFiles(record.info)
  }

  type Stage = (job: DueJob, batch: Batch) => Promise<void>

  const inPasses =
    (stage: Stage): Stage =>
    async (job, batch) => {
      const next = nextPass(job.kind, batch, Date.now())
      await stage(job, batch)
      await jobs.finish(job, next)
    }

  function handle(kind: string, stage: Stage, limits = LIMITS): void {
    ctx.effect(() => jobs.handle(kind, (job) => stage(job, job.payload as Batch), limits))
  }

  handle(STAGES.stop, stop)
  handle(STAGES.survey, noteSubjects)
  handle(STAGES.clean, inPasses(clean))
  handle(STAGES.files, inPasses(removeFiles), FILE_LIMITS)
  ctx.effect(() =>
    jobs.handle(
      STAGES.reject,
      ({ tenant, payload }) => streamsOf(tenant).reject(payload as string[]),
      LIMITS,
    ),
  )
}
