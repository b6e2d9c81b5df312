import { DroverError } from '@drover/contracts/errors'
import type { SessionEvent } from '@drover/contracts/events'
import type { RunOutcome } from '@drover/contracts/runs'
import type { SessionInfo } from '@drover/contracts/sessions'
import { SUBAGENT } from '@drover/contracts/subagents'
import type { Context } from '@drover/plugin'
import type { CallAnswer, Job, LoadedSession, OpenCall, SessionJob } from '@drover/plugin/store'
import { childId } from '@drover/session/ids'
import { Isolation } from './isolation.ts'
import { readReport } from './report.ts'
import { startChild } from './start-child.ts'

export const inject = [
  'roster',
  'persistence',
  'journal',
  'jobs',
  'intake',
  'runs',
  'rpc',
  'database',
  'workspaceStore',
]

/** Job that starts or cancels the child of a `subagent` call. Its payload is the `callId`. */
const SYNC_CHILD = 'subagent'
/** Job that answers the parent's call. Its payload is the seq of the child's `run/finished`. */
const REPORT = 'subagent-report'

function jobFor(event: SessionEvent, session: SessionInfo): Job | undefined {
  if (event.type === 'tool/parked' && event.data.kind === SUBAGENT)
    return { kind: SYNC_CHILD, payload: event.data.callId }
  if (event.type === 'tool/result' && event.data.code === 'CANCELLED')
    return { kind: SYNC_CHILD, payload: event.data.callId }
  if (event.type === 'run/finished' && session.parent && event.data.id === session.id)
    return { kind: REPORT, payload: event.seq }
  return undefined
}

function waitingCall(parent: LoadedSession | undefined, callId: string): OpenCall | undefined {
  return parent?.record.ledger.calls.find(
    ({ id, awaits, cancelled }) => id === callId && awaits === SUBAGENT && !cancelled,
  )
}

function answerOf(
  callId: string,
  { reason, text, usage, error }: RunOutcome,
  note: string,
): CallAnswer {
  const withNote = (report: string): string => [report, note].filter(Boolean).join('\n\n')
  if (reason === 'completed') return { callId, output: withNote(text), usage }
  const message = `The subagent ended early (${reason}${error ? `: ${error.message}` : ''}).${text && ` Its last message:\n${text}`}`
  return { callId, error: { code: 'SUBAGENT_FAILED', message: withNote(message) }, usage }
}

/**
 * Starts a child session for each `subagent` call, cancels it if the call is cancelled, and answers
 * the call when the child finishes.
 */
export function apply(ctx: Context): void {
  const { persistence, journal, jobs, intake, runs } = ctx
  const isolation = new Isolation(ctx)

  async function syncChild({ tenant, uid, payload: callId }: SessionJob<string>): Promise<void> {
    const name = { tenant, id: childId({ uid }, callId) }
    const parent = await journal.load(uid)
    const call = waitingCall(parent, callId)
    if (parent && call) {
      await startChild(ctx, parent, call, isolation).catch((error: unknown) => {
        if (
          !(error instanceof DroverError) ||
          error.code === 'UNAVAILABLE' ||
          error.code === 'OVERLOADED'
        )
          throw error
        const message = `The subagent could not be started: ${error.message}.`
        return journal.answer(uid, { callId, error: { code: 'SUBAGENT_FAILED', message } })
      })
      // If the call was cancelled meanwhile, that job may have run before the child existed.
      if (waitingCall(await journal.load(uid), callId)) return
    }
    const child = (await persistence.find(name))?.info
    if (child?.parent?.uid !== uid || (await runs.status(child, child.id)).status === 'finished')
      return
    await intake.submit({
      caller: { tenant },
      id: name.id,
      events: [{ type: 'cancel/requested', data: {} }],
      receipts: [],
    })
  }

  async function report({ uid, payload: seq }: SessionJob<number | null>): Promise<void> {
    const child = (await persistence.load(uid))?.info
    if (!child?.parent) return
    const outcome = await runs.status(child, child.id)
    if (outcome.status !== 'finished') return
    const text =
      outcome.reason === 'completed'
        ? await readReport(persistence, child, seq ?? undefined)
        : outcome.text
    const { uid: parent, callId } = child.parent
    const note = child.workspace.kind === 'own' ? await mergeBack(parent, callId, child) : ''
    await journal.answer(parent, answerOf(callId, { ...outcome, text }, note))
  }

  /** The changes of a child whose call was cancelled stay in its own workspace. */
  async function mergeBack(uid: string, callId: string, child: SessionInfo): Promise<string> {
    const parent = await journal.load(uid)
    const call = waitingCall(parent, callId)
    return parent && call ? isolation.mergeBack(parent.record.info, child, call.seq) : ''
  }

  ctx.on('store/before-commit', (events, session) => {
    let pending: Job[] | undefined
    for (const event of events) {
      const job = jobFor(event, session)
      if (job) pending = [...(pending ?? []), job]
    }
    return pending
  })
  ctx.effect(() => jobs.handle(SYNC_CHILD, syncChild))
  ctx.effect(() => jobs.handle(REPORT, report))
}
