/**
 * Sessions that belong to another lane.
 *
 * A deployment has one lane, and each `drover run` has its own. They can share a database, but a
 * turn runs in the lane that asked for it, with that lane's plugins, keys and workers. A session
 * is in the lane of its writer. Only the stores of that lane watch its work and run its jobs.
 */

import type { Bus } from '@drover/bus/bus'
import { DroverError } from '@drover/contracts/errors'
import { MAIN_LANE } from '@drover/contracts/ids'
import type { SessionInfo } from '@drover/contracts/sessions'
import { type Address, laneAt } from '@drover/contracts/subjects'
import { type Job, type SessionJob, type SessionRecord, stateOf } from '@drover/plugin/store'
import { childId } from '@drover/session/ids'
import type { StoreContext, WriteRequest, WriteResult } from '../log/journal.ts'

const PROBE_MS = 1000
const ADOPTION = 'adoption'

/** The job that moves a session's jobs and child sessions out of the lane that it has left. */
const adoption = (lane: string): Job => ({ kind: ADOPTION, payload: lane })

const isIdle = ({ ledger }: SessionRecord): boolean => stateOf(ledger) === 'idle'

export function isInLaneOf(store: Address, { writer }: SessionRecord): boolean {
  return writer === store || laneAt(writer) === laneAt(store)
}

async function hasEnded(bus: Bus, { writer }: SessionRecord): Promise<boolean> {
  return (await bus.probe(writer, PROBE_MS)) === 'absent'
}

/**
 * The session's writer after a write by `store`, or undefined if `adopt` refuses the write. A store
 * does not watch the work of another lane, so it becomes the writer there only by adoption.
 */
export function writerAfter(
  record: SessionRecord,
  store: Address,
  adopt: WriteRequest['adopt'],
): Address | undefined {
  if (isInLaneOf(store, record)) return store
  if (!adopt) return record.writer
  return adopt(record) ? store : undefined
}

/**
 * Writes input that wakes a session. A session of another lane first moves to this one, if it is
 * idle or its process has ended. If it is in the middle of a turn there, a new turn is refused.
 */
export async function writeAndAdopt(
  { bus, journal, persistence }: Pick<StoreContext, 'bus' | 'journal' | 'persistence'>,
  { uid, id }: SessionInfo,
  request: WriteRequest,
  { startsTurn }: { startsTurn: boolean },
): Promise<WriteResult> {
  let written = await journal.write(uid, { ...request, adopt: isIdle })
  if (written.status !== 'superseded') return written
  const busy = await persistence.load(uid)
  if (!busy) return { status: 'gone' }
  if (await hasEnded(bus, busy)) {
    written = await journal.write(uid, {
      ...request,
      adopt: (record) => record.version === busy.version || isIdle(record),
      jobs: [adoption(laneAt(busy.writer))],
    })
  } else if (!startsTurn) {
    // A cancel or a compaction is meant for the process that runs the turn.
    written = await journal.write(uid, request)
  }
  if (written.status !== 'superseded') return written
  throw new DroverError(
    'SESSION_BUSY',
    `the session "${id}" is in the middle of a turn in another drover process`,
  )
}

/** Throws if the call is parked in a `drover run` that has ended. Nothing would use its answer. */
export async function assertAnswerable(
  bus: Bus,
  record: SessionRecord,
  callId: string,
): Promise<void> {
  const { info, writer, ledger } = record
  if (isInLaneOf(bus.address, record) || laneAt(writer) === MAIN_LANE) return
  const isParked = ledger.calls.some(({ id, awaits }) => id === callId && awaits)
  if (!isParked || !(await hasEnded(bus, record))) return
  const session = info.parent ? `the session that "${info.id}" is a subagent of` : `"${info.id}"`
  throw new DroverError(
    'CONFLICT',
    `the \`drover run\` that asked has ended. Continue ${session} with \`drover run --session\`, which asks again, or cancel it`,
  )
}

export const inject = ['database', 'persistence', 'journal', 'jobs']

/**
 * Moves a session's jobs and child sessions along when it is adopted from a killed `drover run`.
 */
export function apply(ctx: StoreContext): void {
  const { database, persistence, journal, jobs, host } = ctx
  ctx.effect(() =>
    jobs.handle(ADOPTION, async ({ tenant, uid, payload: oldLane }: SessionJob<string>) => {
      await database.db
        .updateTable('jobs')
        .set({ lane: laneAt(host.address) })
        .where('lane', '=', oldLane)
        .where('session', '=', uid)
        .execute()
      for (const { id, awaits } of (await persistence.load(uid))?.ledger.calls ?? []) {
        const found = awaits && (await persistence.find({ tenant, id: childId({ uid }, id) }))
        const child = found && (await persistence.load(found.info.uid))
        if (!child || laneAt(child.writer) !== oldLane) continue
        await journal.write(child.info.uid, {
          operation: { kind: 'input', events: [], admitted: true },
          adopt: () => true,
          jobs: [adoption(oldLane)],
        })
      }
    }),
  )
}
