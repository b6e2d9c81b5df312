import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Bus } from '@drover/bus/bus'
import type { Settleable, Slot } from '@drover/bus/consumer'
import type { SlotOffer } from '@drover/contracts/direct-calls'
import { hasCode, messageOf } from '@drover/contracts/errors'
import type { EventData, EventDraft } from '@drover/contracts/events'
import { encodeDelta, type ToolProgress } from '@drover/contracts/live'
import { refOf } from '@drover/contracts/sessions'
import { type Delivered, GiveUpCall, ReportCall } from '@drover/contracts/store'
import { subjects } from '@drover/contracts/subjects'
import type { OnLoss, ToolWork } from '@drover/contracts/work'
import { CommitCall } from '@drover/contracts/workspaces'
import {
  type StoreClient,
  type ToolDefinition,
  ToolError,
  type ToolInvocation,
  type ToolResult,
} from '@drover/plugin'
import { memoryBytes } from '@drover/session/size'
import type { z } from 'zod'
import { type PendingFiles, withClashes } from './call-files.ts'

/**
 * A call that is neither claimed nor finished after this long is entered in the ledger, so that the
 * store notices if this worker dies.
 */
const REPORT_AFTER_MS = 250
/** How long a tool has to stop after an abort. */
const GRACE_MS = 2000
/**
 * How many times to send a result that the store fails on, before sending an error in its place.
 */
const RESULT_TRIES = 4
const MAX_RETRY_MS = 2000
/** How long a call keeps its slot while it waits for files. */
const KEEP_SLOT_MS = 1000
/** A call with larger arguments and result keeps its slot until it commits. That bounds memory. */
const SMALL_CALL_BYTES = 32 * 1024
const PROGRESS_MS = 50
/** The limit on live output in one interval. The rest is skipped, but stays in the result. */
const PROGRESS_CHARS = 16 * 1024

/** The key under which a `ToolInvocation` holds its `RunningCall`. A spread copy keeps it. */
export const RUNNING = Symbol('running call')

export function runningOf(call: ToolInvocation): RunningCall {
  const running = (call as { [RUNNING]?: RunningCall })[RUNNING]
  if (!running) throw new Error('pass the `call` that the tool was given')
  return running
}

/** Where a call came from, and the slot that it runs in. */
export interface Arrival {
  pool: string
  delivery: Settleable
  /** True if the store sent it directly. The store then sees at once if this worker dies. */
  isOffer: boolean
  /** The token with which the store has claimed the call for this worker, if it has. */
  claim?: string
  slot: Slot
}

/** One delivery of a tool call: its reports to the store, its abort signal and its live output. */
export class RunningCall {
  readonly work: ToolWork
  readonly pool: string
  readonly isOffer: boolean
  readonly waitOutsideSlot: Slot['waitOutside']
  /** Identifies this delivery in the ledger. */
  readonly token: string
  /** True once `tool/start` is committed. */
  claimed: boolean
  /**
   * True if the store said, before the tool ran, that the call is closed, cancelled or held by
   * another delivery.
   */
  refused = false
  /**
   * True if this worker has stopped working on the call. An unclaimed call then gets no error
   * result, so that another worker can run it.
   */
  abandoned = false
  /** What the store should do if this worker is lost. Every report carries it. */
  onLoss: OnLoss | undefined
  /** The changes to the workspace, which commit with the call's result or its parking. */
  files: PendingFiles | undefined
  /** Makes the offer of a slot that goes with a quick and successful result. */
  makeOffer: (() => SlotOffer | undefined) | undefined
  readonly #bus: Bus
  readonly #store: StoreClient
  readonly #delivery: Settleable
  readonly #slot: Slot
  readonly #lost = new AbortController()
  readonly #cleanups: (() => void)[] = []
  readonly #controller = new AbortController()
  #reportTimer: NodeJS.Timeout | undefined
  #graceTimer: NodeJS.Timeout | undefined
  #rejectBody: ((reason: unknown) => void) | undefined
  #progress: { text: string; timer: NodeJS.Timeout } | undefined
  #ended = false
  readonly #arrivedAt = performance.now()

  constructor(
    work: ToolWork,
    { pool, delivery, isOffer, claim, slot }: Arrival,
    bus: Bus,
    store: StoreClient,
  ) {
    this.work = work
    this.token = claim ?? randomUUID()
    this.claimed = claim !== undefined
    this.pool = pool
    this.isOffer = isOffer
    this.waitOutsideSlot = slot.waitOutside
    this.#slot = slot
    this.#delivery = delivery
    this.#bus = bus
    this.#store = store
  }

  get signal(): AbortSignal {
    return this.#controller.signal
  }

  /** Aborts once this delivery will commit nothing more. A cancel does not abort it. */
  get lost(): AbortSignal {
    return this.#lost.signal
  }

  get hasEnded(): boolean {
    return this.#ended
  }

  /** Identifies this delivery to the store. */
  get delivered(): z.infer<typeof Delivered> {
    const { session, call, resume } = this.work
    const { callId } = call.data
    return { session: refOf(session), callId, token: this.token, round: resume.length }
  }

  /**
   * Starts the call. The delivery can no longer be handed back, since a report acknowledges it.
   * Returns false if this delivery must not run the call.
   */
  async begin(tool: ToolDefinition | undefined): Promise<boolean> {
    if (this.claimed) {
      this.#delivery.ack()
      return true
    }
    const { contestedUntil } = this.work
    // An idempotent call has no claim to stop it running twice at once. Wait until any other worker
    // that has it would appear in the ledger.
    if (contestedUntil && tool?.idempotent) {
      await this.waitOutsideSlot(sleep(Math.max(0, contestedUntil - Date.now())))
      return this.report()
    }
    // This call may have crashed its last worker. Reporting first makes each such crash count
    // towards the delivery limit.
    if (this.work.redelivered) return this.report()
    this.#reportTimer = setTimeout(() => this.confirm(), REPORT_AFTER_MS)
    return true
  }

  /**
   * Records this delivery as the call's holder, and commits `events`. It waits through any outage.
   * Returns false if the call is closed, cancelled or held by another delivery.
   */
  async report(...events: EventDraft[]): Promise<boolean> {
    clearTimeout(this.#reportTimer)
    const [event] = events
    const offer = event?.type === 'tool/result' ? this.#offerSlot(event.data) : undefined
    const report = { ...this.delivered, events, onLoss: this.onLoss, offer }
    const ours = await this.#store.ask(this.work.session, ReportCall, report)
    this.#delivery.ack()
    this.refused ||= !ours && !this.#rejectBody
    return ours
  }

  /**
   * Committing a quick call's result takes longer than the call did, so its slot is freed first.
   * Slow calls offer none: the queue spreads them evenly over the workers, and costs them little.
   */
  #offerSlot(result: EventData<'tool/result'>): SlotOffer | undefined {
    const isQuick = performance.now() - this.#arrivedAt < REPORT_AFTER_MS
    if (!this.makeOffer || !isQuick || result.isError) return undefined
    const isSmall = memoryBytes(result) + this.work.arguments.length <= SMALL_CALL_BYTES
    return isSmall && this.#slot.leave() ? this.makeOffer() : undefined
  }

  /**
   * Lends the call's slot to other calls if `transfer` is slow, as it is while the object store is
   * away. Resolves once the transfer has ended and the call has a slot again.
   */
  async lendSlotDuring(transfer: Promise<unknown>): Promise<void> {
    const ended = Promise.allSettled([transfer])
    let returned: Promise<unknown> | undefined
    using _timer = setTimeout(() => (returned = this.waitOutsideSlot(ended)), KEEP_SLOT_MS)
    await ended
    await returned
  }

  /** Stops the call if the store has given it up, as it does when this worker seems dead. */
  async confirm(): Promise<void> {
    if (!(await this.report().catch(() => true)) && (!this.claimed || !this.signal.aborted))
      this.giveUp()
  }

  /** Stops the call without a result. The store then treats it as if this worker had been lost. */
  readonly giveUp = (): void => {
    const reason = new ToolError('CANCELLED', 'The call was given up.')
    this.abandoned = true
    this.#lost.abort(reason)
    this.abort(reason)
  }

  /**
   * Commits the event that parks or closes the call, together with its files. The event is made
   * for the paths where an upload has replaced the call's changes.
   */
  async finish(eventFor: (clashes: string[]) => EventDraft): Promise<boolean> {
    if (this.lost.aborted) return false
    if (!this.files) return this.report(eventFor([]))
    clearTimeout(this.#reportTimer)
    return this.files.commit((files, clashes) =>
      this.#store.ask(this.work.session, CommitCall, {
        ...this.delivered,
        events: [eventFor(clashes)],
        files,
      }),
    )
  }

  /**
   * Commits the result or, if the store rejects it, an error that says so. Returns what was
   * committed. Nothing else closes a call while its worker is alive, so this retries until the
   * worker stops.
   */
  async close(result: ToolResult, cleanedArguments?: string): Promise<ToolResult | undefined> {
    const { callId, name } = this.work.call.data
    const ms = this.claimed ? undefined : Math.round(performance.now() - this.#arrivedAt)
    const offer = async (offered: ToolResult, args?: string): Promise<ToolResult | undefined> => {
      let sent = offered
      const isCommitted = await this.finish((clashes) => {
        sent = withClashes(offered, clashes)
        return { type: 'tool/result', data: { callId, ...sent, arguments: args, ms } }
      })
      return isCommitted ? sent : undefined
    }
    for (let tries = 1; ; tries++) {
      let failure: unknown
      try {
        return await offer(result, cleanedArguments)
      } catch (error) {
        if (hasCode(error, 'UNAVAILABLE')) throw error
        if (error instanceof ToolError && this.files) {
          this.files = undefined
          return this.close({ isError: true, code: error.code, content: error.message })
        }
        failure = error
      }
      const isTransient = hasCode(failure, 'INTERNAL')
      try {
        // The store's error message may quote the very data that it cannot write.
        const why = isTransient
          ? 'session-store failed, and its log has the cause.'
          : messageOf(failure)
        const content = `The result of ${name} could not be stored, though the call may have taken effect: ${why}`
        if (!isTransient || tries >= RESULT_TRIES)
          return await offer({
            isError: true,
            code: isTransient ? 'TOOL_OUTCOME_UNKNOWN' : 'INVALID_OUTPUT',
            content,
          })
      } catch (error) {
        if (this.abandoned) throw error
      }
      await sleep(Math.min(25 * 2 ** tries, MAX_RETRY_MS))
    }
  }

  readonly abort = (reason: ToolError): void => {
    if (this.#ended || this.signal.aborted) return
    this.#controller.abort(reason)
    const ignored = new ToolError(
      reason.code,
      `${reason.message} The tool did not stop when told to, so it may still take effect.`,
    )
    this.#graceTimer = setTimeout(() => this.#rejectBody?.(ignored), GRACE_MS)
  }

  /**
   * Runs the tool's body, and rejects if it is still running `GRACE_MS` after an abort. A body that
   * finishes despite an abort keeps its real result.
   */
  outcomeOf(body: () => unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.signal.throwIfAborted()
      this.#rejectBody = reject
      Promise.try(body).then(resolve, (error: unknown) =>
        reject(this.signal.aborted && !(error instanceof ToolError) ? this.signal.reason : error),
      )
    })
  }

  readonly progress = (text: string): void => {
    if (this.#ended) return
    this.#progress ??= { text: '', timer: setTimeout(() => this.flushProgress(), PROGRESS_MS) }
    this.#progress.text += text.slice(0, PROGRESS_CHARS - this.#progress.text.length)
  }

  flushProgress(): void {
    if (!this.#progress) return
    const { session, call } = this.work
    const delta: ToolProgress = {
      type: 'tool/progress',
      session: session.id,
      data: { callId: call.data.callId, text: this.#progress.text },
    }
    clearTimeout(this.#progress.timer)
    this.#progress = undefined
    if (!session.rerun)
      this.#bus.connection.publish(subjects.live(session), encodeDelta(delta, session))
  }

  /** Runs `cleanup` when the call ends, or now if it has. */
  onEnd(cleanup: () => void): void {
    if (this.#ended) cleanup()
    else this.#cleanups.push(cleanup)
  }

  async end(): Promise<void> {
    this.#ended = true
    for (const cleanup of this.#cleanups) cleanup()
    clearTimeout(this.#reportTimer)
    clearTimeout(this.#graceTimer)
    clearTimeout(this.#progress?.timer)
    if (!this.lost.aborted) return
    this.#delivery.nak()
    await this.#store.ask(this.work.session, GiveUpCall, this.delivered)
  }
}
