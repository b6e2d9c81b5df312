/** Pure functions over the events of one turn, recorded or played. */
import { isDeepStrictEqual } from 'node:util'
import { type EventData, isCoreEvent, type SessionEvent } from '@drover/contracts/events'
import type { Divergence, ReportedCall, TurnReport, Verdict } from '@drover/contracts/reruns'
import { derivedId } from '@drover/plugin'
import type { Moment } from '@drover/plugin/store'
import { abridge } from '@drover/session/abridge'
import { callKey } from '@drover/session/call-key'
import { memoryBytes } from '@drover/session/size'
import { NO_USAGE } from '@drover/session/usage'

/** How much of a call's arguments a report holds. Verdicts and matches use all of them. */
const ARGUMENT_BYTES = 16 * 1024
/** How many bytes of a turn's results are kept in memory. Each of the rest costs a read. */
export const RESULT_BYTES = 64 * 1024

/** Identifies a call by its name and arguments, in a few bytes. */
export function keyOf(call: ReportedCall): string {
  return derivedId(callKey(call))
}

/** A call as a report holds it. */
export function reported({ name, arguments: json }: ReportedCall): ReportedCall {
  return { name, arguments: abridge(json, ARGUMENT_BYTES) }
}

/** One call of a turn. */
export interface TurnCall {
  key: string
  /** The seq of its `tool/call`. */
  started?: number
  /** Its `tool/result`. Unset if the agent had no such tool, since that says nothing about the tool. */
  result?: Moment
  /** The arguments that an approver gave it. */
  edit?: string
}

/** Collects what a rerun needs of one turn. */
export class Turn {
  readonly report: TurnReport = {
    reason: 'cancelled',
    text: '',
    calls: [],
    steps: 0,
    usage: NO_USAGE,
    ms: 0,
  }
  /** By call id, in the order of the replies. */
  readonly calls = new Map<string, TurnCall>()
  /** Those results that fit in `RESULT_BYTES`, by seq. */
  readonly results = new Map<number, EventData<'tool/result'>>()
  /** The step that took each message, by the message's id. It omits the steers of loop hooks. */
  readonly taken = new Map<string, number>()
  /** The steps that began with a compaction that a caller had asked for. */
  readonly compacted = new Set<number>()
  /** The steps that took the steer of a loop hook. */
  readonly steeredByHooks = new Set<number>()
  start: Moment = { seq: 0, time: '' }
  end: Moment = this.start
  divergence: Divergence | undefined
  #step = 1
  #room = RESULT_BYTES
  #previous = ''
  readonly #steersOfHooks = new Set<string>()
  readonly #fromPlugins = new Set<string>()

  /** Applies the turn's next event, from its `turn/start` to its `turn/end`. */
  apply(event: SessionEvent): void {
    const { seq, time } = event
    switch (event.type) {
      case 'turn/start':
        this.start = { seq, time }
        break
      case 'inbox/added':
        if (!event.data.source) return
        this.#fromPlugins.add(event.data.id)
        // `agent/turn-stopping` and `agent/output` steer just after a step. They run in a rerun too.
        if (this.#previous === 'step/end') this.#steersOfHooks.add(event.data.id)
        return
      case 'user/message':
        if (!event.data.id) break
        if (this.#steersOfHooks.has(event.data.id)) this.steeredByHooks.add(this.#step)
        else this.taken.set(event.data.id, this.#step)
        break
      case 'inbox/dropped':
        if (event.data.reason !== 'rejected') break
        for (const id of event.data.ids)
          if (!this.#fromPlugins.has(id)) this.taken.set(id, this.#step)
        break
      case 'step/end':
        this.#step = event.data.step + 1
        break
      case 'compaction/applied':
        if (event.data.trigger === 'request') this.compacted.add(this.#step)
        break
      case 'assistant/message':
        if (!event.data.finish) break
        this.report.steps++
        this.report.text = event.data.text
        for (const call of event.data.toolCalls) {
          this.calls.set(call.callId, { key: keyOf(call) })
          this.report.calls.push(reported(call))
        }
        break
      case 'tool/call':
        this.#note(event.data.callId, { started: seq })
        break
      case 'approval/decided':
        this.#note(event.data.callId, { edit: event.data.arguments })
        break
      case 'tool/result':
        this.#keep(event)
        if (event.data.code !== 'UNKNOWN_TOOL')
          this.#note(event.data.callId, { result: { seq, time } })
        break
      case 'rerun/diverged':
        this.divergence = event.data
        break
      case 'run/finished':
        this.report.output ??= event.data.output
        break
      case 'turn/end': {
        const { reason, error, usage, model, agentVersion } = event.data
        const ms = Date.parse(time) - Date.parse(this.start.time)
        Object.assign(this.report, { reason, error, usage, model, agentVersion, ms })
        this.end = { seq, time }
        break
      }
    }
    if (isCoreEvent(event.type)) this.#previous = event.type
  }

  #keep({ seq, data }: SessionEvent<'tool/result'>): void {
    const bytes = memoryBytes(data)
    if (bytes > this.#room) return
    this.#room -= bytes
    this.results.set(seq, data)
  }

  #note(callId: string, fields: Partial<TurnCall>): void {
    const call = this.calls.get(callId)
    if (call) Object.assign(call, fields)
  }
}

/** Compares a played turn with its recording. */
export function verdictOf(recorded: Turn, played: Turn): Verdict {
  if (played.divergence) return 'diverged'
  const [before, after] = [recorded.report.reason, played.report.reason]
  // A cancel may have come just after the last reply.
  const endsAlike = before === after || (before === 'cancelled' && after === 'completed')
  const gist = ({ calls, report }: Turn) => [report.text, [...calls.values()].map(({ key }) => key)]
  return endsAlike && isDeepStrictEqual(gist(recorded), gist(played)) ? 'same' : 'changed'
}
