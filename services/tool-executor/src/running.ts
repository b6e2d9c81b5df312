import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Bus } from '@drover/bus/bus'
import type { Delivery, WaitOutsideSlot } from '@drover/bus/consumer'
import { hasCode, messageOf } from '@drover/contracts/errors'
import type { EventDraft } from '@drover/contracts/events'
import { encodeDelta, type ToolProgress } from '@drover/contracts/live'
import { refOf } from '@drover/contracts/sessions'
import { ReportCall } from '@drover/contracts/store'
import { subjects } from '@drover/contracts/subjects'
import type { ToolWork } from '@drover/contracts/work'
import { type ToolDefinition, ToolError, type ToolResult } from '@drover/plugin/tool'
import type { StoreClient } from '@drover/runtime/store'

/** A call that is neither claimed nor finished by now is put on record, so that the store watches this worker. */
const HOLD_AFTER_MS = 250
/** How long a body has to stop, once told to. */
const GRACE_MS = 2000
/** How often a result that the store fails on is offered, before an error is offered in its place. */
const RESULT_TRIES = 4
const MAX_RETRY_MS = 2000
const PROGRESS_MS = 50
/** Live output past this, in one interval, is skipped. The result is not affected. */
const PROGRESS_CHARS = 16 * 1024

/** One delivery of one call: its standing with the store, its abort, and its live output. */
export class Running {
  readonly work: ToolWork
  readonly waitOutsideSlot: WaitOutsideSlot
  /** Names this delivery in the ledger. */
  readonly token: string = randomUUID()
  claimed = false
  /** Before the body ran, the store said that the call is closed, cancelled or another delivery's. */
  refused = false
  /** The worker is stopping. An unclaimed call is left for another, with no result from this one. */
  givenUp = false
  readonly #bus: Bus
  readonly #store: StoreClient
  readonly #delivery: Delivery
  readonly #controller = new AbortController()
  #holdTimer: NodeJS.Timeout | undefined
  #graceTimer: NodeJS.Timeout | undefined
  #leave: ((reason: unknown) => void) | undefined
  #progress: { text: string; timer: NodeJS.Timeout } | undefined
  #ended = false

  constructor(
    work: ToolWork,
    { delivery, waitOutsideSlot }: { delivery: Delivery; waitOutsideSlot: WaitOutsideSlot },
    bus: Bus,
    store: StoreClient,
  ) {
    this.work = work
    this.waitOutsideSlot = waitOutsideSlot
    this.#delivery = delivery
    this.#bus = bus
    this.#store = store
  }

  get signal(): AbortSignal {
    return this.#controller.signal
  }

  /** From here on the delivery cannot be handed back: going on record acknowledges it. False if the call is not its to run. */
  async begin(tool: ToolDefinition | undefined): Promise<boolean> {
    const { contestedUntil } = this.work
    // No claim keeps an idempotent call from running twice at once, so wait until the ledger would show a rival.
    if (contestedUntil && tool?.idempotent) {
      await this.waitOutsideSlot(sleep(Math.max(0, contestedUntil - Date.now())))
      return this.report()
    }
    // This call may be what killed its last worker. On record, each such death counts towards its delivery limit.
    if (this.work.redelivered) return this.report()
    this.#holdTimer = setTimeout(() => this.#hold(), HOLD_AFTER_MS)
    return true
  }

  /** It waits out any outage. False if the call is closed, cancelled or another delivery's. */
  async report(...events: EventDraft[]): Promise<boolean> {
    clearTimeout(this.#holdTimer)
    const { session, call, resume } = this.work
    const ours = await this.#store.ask(session, ReportCall, {
      session: refOf(session),
      callId: call.data.callId,
      token: this.token,
      round: resume.length,
      events,
    })
    this.#delivery.ack()
    this.refused ||= !ours && !this.#leave
    return ours
  }

  /**
   * Commits the result or, if the store will not have it, an error that says so. Returns the one that was committed.
   * Nobody else closes a call while its worker lives, so only the worker's own end stops it trying.
   */
  async close(result: ToolResult, cleanedArguments?: string): Promise<ToolResult | undefined> {
    const { callId, name } = this.work.call.data
    const offer = async (offered: ToolResult, args?: string): Promise<ToolResult | undefined> =>
      (await this.report({ type: 'tool/result', data: { callId, ...offered, arguments: args } }))
        ? offered
        : undefined
    for (let tries = 1; ; tries++) {
      let failure: unknown
      try {
        return await offer(result, cleanedArguments)
      } catch (error) {
        if (hasCode(error, 'UNAVAILABLE')) throw error
        failure = error
      }
      const mayPass = hasCode(failure, 'INTERNAL')
      try {
        // The store's own words may quote the very thing that it cannot write.
        const why = mayPass
          ? 'session-store failed, and its log has the cause.'
          : messageOf(failure)
        const content = `The result of ${name} could not be stored, though the call may have taken effect: ${why}`
        if (!mayPass || tries >= RESULT_TRIES)
          return await offer({
            isError: true,
            code: mayPass ? 'TOOL_OUTCOME_UNKNOWN' : 'INVALID_OUTPUT',
            content,
          })
      } catch (error) {
        if (this.givenUp) throw error
      }
      await sleep(Math.min(25 * 2 ** tries, MAX_RETRY_MS))
    }
  }

  readonly abort = (reason: ToolError): void => {
    if (this.#ended || this.signal.aborted) return
    this.#controller.abort(reason)
    const left = new ToolError(
      reason.code,
      `${reason.message} The tool did not stop when told to, so it may still take effect.`,
    )
    this.#graceTimer = setTimeout(() => this.#leave?.(left), GRACE_MS)
  }

  /** What the body comes to, unless it outstays an abort. A body that finishes in spite of one keeps its real result. */
  outcomeOf(body: () => unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.signal.throwIfAborted()
      this.#leave = reject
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
    this.#bus.connection.publish(subjects.live(session), encodeDelta(delta, session))
  }

  end(): void {
    this.#ended = true
    clearTimeout(this.#holdTimer)
    clearTimeout(this.#graceTimer)
    clearTimeout(this.#progress?.timer)
  }

  async #hold(): Promise<void> {
    const ours = await this.report().catch(() => true)
    if (ours || this.claimed) return
    this.givenUp = true
    this.abort(new ToolError('CANCELLED', 'The call was closed.'))
  }
}
