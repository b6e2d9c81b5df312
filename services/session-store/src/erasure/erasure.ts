import type { Context } from '@deepseek-ai/cordis'
import { EraseFiles, EraseSession } from '@drover/contracts/erasure'
import { DroverError } from '@drover/contracts/errors'
import type { Job, SessionRecord } from '@drover/plugin/persistence'
import { serve } from '@drover/plugin/serve'
import { stateOf } from '../log/ledger.ts'
import { answerCall } from '../parking/answer-call.ts'
import { rethrow } from '../postgres/failures.ts'
import { clearTables, deleteFamily, type Erased } from './rows.ts'
import { StreamEraser } from './streams.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    erasure: Erasure
  }

  interface Events {
    /** This replica has deleted sessions. */
    'store/erased'(): void
  }
}

export interface Erasure {
  /** Deletes a session with its descendants. With `idleSince`, only if none of them has been used since then. */
  erase(uid: string, idleSince?: Date): Promise<void>
}

/** What was on its way at the delete lands after it: a relayed event within a moment, a dying tool's file much later. */
const SWEEP_MS = { idle: [1000], busy: [1000, 5000, 60_000] }

function owe(erased: Erased): Job[] {
  const delays = SWEEP_MS[stateOf(erased.record.ledger) === 'idle' ? 'idle' : 'busy']
  // A job outlives the session by a moment, so it keeps none of what its user wrote.
  const { info, ledger } = erased.record
  const calls = ledger.calls.map((call) => ({ ...call, answer: undefined }))
  const record = { ...erased.record, info: { ...info, metadata: undefined }, title: '', ledger: { ...ledger, calls } }
  return delays.flatMap((ms, index) => {
    // Callers are told once: one who has heard may use the run's id again.
    const payload: Erased = { ...erased, record, unanswered: index === 0 ? erased.unanswered : [] }
    return ['erase', 'erase-files'].map((kind) => ({ kind, payload, due: Date.now() + ms }))
  })
}

export const inject = ['bus', 'database', 'persistence', 'journal', 'dispatcher', 'jobs']

/** The rows go in one transaction, which frees the id. Streams and files follow at once, and again as owed work. */
export function apply(ctx: Context): void {
  const { bus, persistence, journal, dispatcher, jobs, host } = ctx
  const { db } = ctx.database
  const streams = new StreamEraser(bus, persistence)
  const volumes = (['api', 'tool-executor'] as const).map((service) => ({ service, roster: bus.roster(service) }))

  async function eraseFiles({ record: { info } }: Erased): Promise<void> {
    const service = volumes.find(({ roster }) => roster.members.length > 0)?.service
    if (!service) throw new DroverError('UNAVAILABLE', 'no service that has the workspaces is running')
    await bus.ask(EraseFiles[service], info, { patienceMs: 0 })
  }

  /** A parent that outlives its subagent must not wait for it for ever. */
  async function releaseParent({ info: { parent } }: SessionRecord): Promise<void> {
    if (!parent) return
    const error = { code: 'SESSION_NOT_FOUND', message: "The subagent's session was deleted." }
    await answerCall(journal, parent.uid, { callId: parent.callId, error })
  }

  async function erase(uid: string, idleSince?: Date): Promise<void> {
    const family = await deleteFamily(db, { uid, idleSince, lane: host.lane, owe }).catch(rethrow)
    for (const { record } of family) dispatcher.dismiss(record)
    if (family.length > 0) host.hooks.notify('store/erased', undefined)
    // The jobs repeat whatever fails here.
    await Promise.allSettled(family.flatMap((erased) => [streams.erase({ ...erased, unanswered: [] }), eraseFiles(erased)]))
  }

  async function sweep(erased: Erased): Promise<void> {
    const { uid } = erased.record.info
    dispatcher.dismiss(erased.record)
    // A subagent that was being made, or a blob that was being written, as the session went.
    await erase(uid)
    await clearTables(db, [uid]).catch(rethrow)
    await releaseParent(erased.record)
    await streams.erase(erased)
  }

  ctx.provide('erasure', { erase })
  ctx.effect(() => jobs.handle('erase', ({ payload }) => sweep(payload as Erased)))
  ctx.effect(() => jobs.handle('erase-files', ({ payload }) => eraseFiles(payload as Erased)))
  serve(ctx, EraseSession, ({ uid }) => erase(uid))
}
