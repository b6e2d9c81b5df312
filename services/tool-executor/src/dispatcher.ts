import type { Settleable } from '@drover/bus/consumer'
import { InFlight } from '@drover/bus/in-flight'
import { callKindOf } from '@drover/contracts/direct-calls'
import { hasCode } from '@drover/contracts/errors'
import type { SessionRef } from '@drover/contracts/sessions'
import {
  ExchangeTicket,
  FRESH_DISPATCH_MS,
  GetToolWork,
  type ToolDispatch,
  type ToolWork,
} from '@drover/contracts/work'
import { type ToolDefinition, ToolError } from '@drover/plugin'
import type { RuntimeContext } from '@drover/runtime/context'
import type { WorkerFiles } from './call-files.ts'
import { callerTool } from './caller-tool.ts'
import { takesCallsOf } from './catalog.ts'
import { errorResult, Pipeline, refusalOf } from './pipeline.ts'
import { engageLineage, Policy } from './policy.ts'
import { type Arrival, RunningCall } from './running-call.ts'
import type { SlotOffers } from './slot-offers.ts'

/** During a rollout, how often a call goes back on the queue to find a worker of its version. */
const MAX_HAND_BACKS = 6
const MAX_PINNED_HAND_BACKS = 30
const HAND_BACK_MS = 100

type Dependencies = Pick<RuntimeContext, 'bus' | 'store' | 'roster' | 'tools' | 'host'> & {
  /** Undefined if the worker has no workspaces. */
  files(): WorkerFiles | undefined
  offers: SlotOffers
}

const isFresh = ({ queuedAt }: ToolDispatch): boolean => Date.now() - queuedAt <= FRESH_DISPATCH_MS

/** A call that touches files is placed by its workspace, and its claim says what a crash undoes. */
const isPlain = (tool: ToolDefinition): boolean => !tool.usesWorkspace && !tool.changesOnlyFiles

/** After the last hand-back the call leaves the queue. The store resends it in a few seconds. */
function handBack(delivery: Settleable, most = MAX_HAND_BACKS): void {
  if (delivery.count <= most) delivery.nak(HAND_BACK_MS)
}

/** Turns each delivery from a pool's queue into a running call, and tracks the calls that run. */
export class Dispatcher {
  readonly #deps: Dependencies
  /** By their tokens. */
  readonly #calls = new InFlight<string, RunningCall>()
  /**
   * The slot that a cancel frees may go to the next call of the same turn, which is cancelled too.
   */
  #lastCancelAt = 0

  constructor(deps: Dependencies) {
    this.#deps = deps
  }

  /**
   * Runs the call that a delivery names. If the delivery is old, or another worker holds its call,
   * it counts only as a ticket for the slot, and the store chooses which call to run.
   */
  async handle(dispatch: ToolDispatch, arrival: Arrival): Promise<void> {
    const { bus, host } = this.#deps
    const { pool, delivery } = arrival
    const { work: _, ...ticket } = dispatch
    const exchange = async (known?: ToolWork): Promise<ToolWork | null | 'later'> => {
      const params = { pool, ticket, hasWork: known !== undefined }
      const answer = await bus.ask(ExchangeTicket, params, { key: pool })
      return answer === 'own' ? (known ?? null) : answer
    }
    const own = isFresh(dispatch) ? await this.#workOf(dispatch, delivery) : null
    if (!own) this.#deps.offers.noteContention()
    // The store's list of waiting calls may be a little older than a cancel.
    const isCurrent = delivery.count === 1 && Date.now() - this.#lastCancelAt > FRESH_DISPATCH_MS
    const first = own ?? (await exchange(isCurrent ? dispatch.work : undefined))
    for (let work = first; work; work = await exchange()) {
      // The only calls that wait are pinned to other workers.
      if (work === 'later') return handBack(delivery, MAX_PINNED_HAND_BACKS)
      if ((await this.#attempt(work, arrival)) || host.stopping.aborted) return
    }
  }

  /** Runs a call that the store offers to this worker. */
  async accept(dispatch: ToolDispatch, arrival: Arrival): Promise<void> {
    const work = await this.#workOf(dispatch, arrival.delivery)
    if (work) await this.#attempt(work, arrival)
  }

  /** Runs a call that the store has claimed for this worker. `missing` knows of it at once. */
  async acceptClaimed(work: ToolWork, arrival: Arrival): Promise<void> {
    await this.#attempt(work, arrival)
  }

  cancel(session: SessionRef, callId: string): void {
    this.#lastCancelAt = Date.now()
    this.#deps.offers.noteCancel()
    for (const running of this.#calls.values()) {
      if (running.work.session.uid === session.uid && running.work.call.data.callId === callId)
        running.abort(new ToolError('CANCELLED', 'The call was cancelled.'))
    }
  }

  /** Those of the delivery tokens whose calls are not running on this worker, and never will. */
  missing(tokens: readonly string[]): string[] {
    const missing = tokens.filter((token) => !this.#calls.get(token))
    for (const token of missing) this.#deps.offers.withdraw(token)
    return missing
  }

  /** Aborts every running call, because the worker is shutting down. */
  abandonAll(): void {
    for (const running of this.#calls.values()) {
      if (running.onLoss === 'retry') running.giveUp()
      running.abandoned = true
      running.abort(
        new ToolError(
          'TOOL_OUTCOME_UNKNOWN',
          'The worker was shut down while it ran this call. It may have taken effect in part: check before you repeat it.',
        ),
      )
    }
  }

  async #workOf(dispatch: ToolDispatch, { count }: Settleable): Promise<ToolWork | null> {
    const { work, ...ticket } = dispatch
    // A call that was redelivered, or queued before a cancel, may have been closed since.
    const isCurrent = isFresh(dispatch) && count === 1 && ticket.queuedAt > this.#lastCancelAt
    return work && isCurrent ? work : this.#deps.store.ask(ticket.session, GetToolWork, ticket)
  }

  /** Returns false if the store refused the call to this delivery before its body ran. */
  async #attempt(work: ToolWork, arrival: Arrival): Promise<boolean> {
    const { delivery } = arrival
    const { bus, store } = this.#deps
    const running = new RunningCall(work, arrival, bus, store)
    this.#calls.set(running.token, running)
    try {
      await this.#run(running, delivery)
    } catch (error) {
      const failure = hasCode(error, 'AGENT_NOT_FOUND')
        ? await this.#leaveForAnotherWorker(work, delivery)
        : error
      if (failure && !hasCode(failure, 'UNAVAILABLE')) await running.close(errorResult(failure))
      // This returns the claim, unless the call has begun.
      else if (arrival.claim) delivery.nak()
    } finally {
      this.#calls.delete(running.token)
      await running.end()
    }
    return !running.refused
  }

  async #run(running: RunningCall, delivery: Settleable): Promise<void> {
    const { roster, tools, host, offers } = this.#deps
    const { registry } = tools
    const { session, call, answer } = running.work
    using lineage = await engageLineage(roster, session)
    const engagement = lineage.own
    const { name, caller } = call.data
    const tool = caller
      ? await callerTool(running.work, caller)
      : registry.find(name, engagement.scope)
    if (call.data.hash !== undefined && !takesCallsOf(tool, call.data.hash)) {
      if (delivery.count <= MAX_HAND_BACKS) return delivery.nak(HAND_BACK_MS)
      const changed = new ToolError(
        'TOOL_CHANGED',
        `The tool ${name} was changed or removed after this call was made, so it was not run.`,
      )
      // A parked call with an answer has already run, so any worker can deliver the answer.
      if (!answer) return void (await running.close(refusalOf(changed, running.work, tool)))
    }
    const files = this.#deps.files()
    const rollsBack = files?.rollsBack(session) ?? false
    if (rollsBack && tool?.usesWorkspace && files?.isMisplaced) return handBack(delivery)
    const policy = new Policy(host.hooks, registry, lineage.all)
    const kind =
      tool && isPlain(tool) && policy.isUnconditional(call.data) && callKindOf(session, call.data)
    // The store claimed the call on the strength of an earlier one, and something has changed since.
    if (running.claimed && (!kind || tool.idempotent)) return delivery.nak()
    // If the store refuses an answer's result, `handle` uses the same slot for another call.
    if (kind && !answer)
      running.makeOffer = () =>
        host.stopping.aborted ? undefined : offers.make(kind, { needsClaim: !tool.idempotent })
    if (!(await running.begin(tool))) return
    await new Pipeline(running, tool, engagement, policy, host).run(rollsBack)
  }

  /**
   * Handles a call whose agent this worker lacks. During a rollout, another worker has the agent or
   * soon will. Returns the error if no replica has it any longer.
   */
  async #leaveForAnotherWorker({ session }: ToolWork, delivery: Settleable): Promise<unknown> {
    try {
      await this.#deps.roster.locate(session)
    } catch (error) {
      return error
    }
    handBack(delivery)
    return undefined
  }
}
