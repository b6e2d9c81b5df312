import { EraseFiles } from '@drover/contracts/erasure'
import { type Context, notify, runListeners } from '@drover/plugin'
import {
  type DueJob,
  fileServices,
  type JobLimits,
  type NewJob,
  type SessionRecord,
} from '@drover/plugin/store'
import { type Batch, type Erased, jobFor, nextPass, STAGES, uidsOf } from './batch.ts'
import { eventsOf, openRuns, survey } from './erased-log.ts'
import type { Erasure } from './erasure.ts'
import { pacer } from './pacer.ts'
import { deleteRows } from './rows.ts'
import { StreamEraser } from './streams.ts'
import { eraseWorkspacesOf } from './workspaces.ts'

/** One stage of the clean-up. Its job's payload is the batch. */
type Stage = (job: DueJob<Batch>) => Promise<void>

/** These bound memory, since each job holds a batch. The pacers decide how fast the work goes. */
const LIMITS: JobLimits = { total: 32, perTenant: 2 }
/** Removing a workspace keeps the volume busy for long, so only a few are removed at a time. */
const FILE_LIMITS: JobLimits = { total: 4, perTenant: 1 }
/**
 * Rejections wait this long, so that a caller who deletes a session and at once repeats one of its
 * runs is not told that the new run was rejected.
 */
const REJECT_AFTER_MS = 1000
/** Replies to the latest runs may be in flight during the survey, so each pass removes them. */
const LATEST_RUNS = 10

/**
 * Handles the jobs that follow an erasure. Each stage is safe to repeat, and adds the job of the
 * next stage as it finishes.
 */
export function handleCleanUp(ctx: Context, erasure: Erasure): void {
  const { rpc, nats, persistence, journal, jobs, host } = ctx
  const { db } = ctx.database
  const paceOf = { postgres: pacer(host.stopping), nats: pacer(host.stopping) }
  const streamsOf = (tenant: string): StreamEraser =>
    new StreamEraser(nats, persistence, tenant, paceOf.nats(tenant))
  const askFileService = fileServices(rpc)
  const recordsOf = ({ sessions }: Batch): SessionRecord[] => sessions.map(({ record }) => record)

  /** A parent that outlives its subagent must not wait for it for ever. */
  async function releaseParent({ info: { parent } }: SessionRecord): Promise<void> {
    const error = { code: 'SESSION_NOT_FOUND', message: "The subagent's session was deleted." }
    if (parent) await journal.answer(parent.uid, { callId: parent.callId, error })
  }

  /** Each pass repeats this, in case a message was lost or a subagent was just being started. */
  async function stopWork(tenant: string, batch: Batch): Promise<void> {
    const records = recordsOf(batch)
    notify(ctx, 'store/erased', records)
    await erasure.eraseChildren(tenant, uidsOf(batch))
    await Promise.all(records.map(releaseParent))
    await streamsOf(tenant).removeWork(records.map(({ info }) => info))
  }

  const stop: Stage = async (job) => {
    const { tenant, payload: batch } = job
    const pace = paceOf.postgres(tenant)
    await stopWork(tenant, batch)
    const next: NewJob[] = jobFor(STAGES.survey, batch)
    for (const { record, unanswered } of batch.sessions) {
      const { uid } = record.info
      const events = eventsOf(db, pace, record.info)
      const runs = [...unanswered, ...(await openRuns(record, events))]
      const due = batch.erasedAt + REJECT_AFTER_MS
      if (runs.length > 0) next.push({ tenant, uid, kind: STAGES.reject, payload: runs, due })
      await runListeners(ctx, 'store/before-purge', {
        record,
        events,
        addJob: ({ kind, payload, due }) => void next.push({ tenant, kind, payload, due }),
      })
    }
    await jobs.finish(job, next)
    // Listeners learn from this that the jobs that they added are stored.
    notify(ctx, 'store/erased', recordsOf(batch))
  }

  /** Records which subjects the sessions have messages on, before their events are deleted. */
  const findSubjects: Stage = async (job) => {
    const { tenant, payload: batch } = job
    const sessions = new Map(batch.sessions.map((erased) => [erased.record.info.uid, erased]))
    for await (const page of survey(db, paceOf.postgres(tenant), uidsOf(batch))) {
      const olderRuns = page.flatMap(({ uid, types, runs }) => {
        const erased = sessions.get(uid) as Erased
        erased.types = [...new Set([...erased.types, ...types])]
        erased.runs.push(...runs)
        return erased.runs.splice(0, erased.runs.length - LATEST_RUNS)
      })
      await streamsOf(tenant).removeReplies(olderRuns, batch.replies)
    }
    await jobs.finish(job, jobFor(STAGES.clean, batch))
  }

  const clean: Stage = async ({ tenant, payload: batch }) => {
    const streams = streamsOf(tenant)
    const runs = batch.sessions.flatMap(({ runs }) => runs)
    await stopWork(tenant, batch)
    await eraseWorkspacesOf(ctx, paceOf.postgres(tenant), recordsOf(batch))
    await deleteRows(db, paceOf.postgres(tenant), uidsOf(batch))
    await streams.removeReplies(runs, batch.replies)
    await streams.removeEvents(batch.sessions)
  }

  const removeFiles: Stage = async ({ payload: batch }) => {
    for (const { info } of recordsOf(batch)) await askFileService(EraseFiles, info)
  }

  const inPasses =
    (stage: Stage): Stage =>
    async (job) => {
      const next = nextPass(job.kind, job.payload, Date.now())
      await stage(job)
      await jobs.finish(job, next)
    }

  const reject = ({ tenant, payload }: DueJob<string[]>) => streamsOf(tenant).reject(payload)

  ctx.effect(() => [
    jobs.handle(STAGES.stop, stop, LIMITS),
    jobs.handle(STAGES.reject, reject, LIMITS),
    jobs.handle(STAGES.survey, findSubjects, LIMITS),
    jobs.handle(STAGES.clean, inPasses(clean), LIMITS),
    jobs.handle(STAGES.files, inPasses(removeFiles), FILE_LIMITS),
  ])
}
