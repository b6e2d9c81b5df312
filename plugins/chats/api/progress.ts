import { type Approval, callKey } from '@drover/contracts/approvals'
import { CALL, type CallDetail } from '@drover/contracts/calls'
import { stringifyJson } from '@drover/contracts/json'
import type { ToolCall } from '@drover/contracts/llm'
import { QUESTION, type QuestionDetail } from '@drover/contracts/questions'
import type { SessionEvent, SessionRef } from '@drover/plugin'
import type { ChatEvent, ChatMessage, ChatPause, ChatPosition, RunItem } from '@drover/plugin/http'
import { addUsage, NO_USAGE } from '@drover/session/usage'

interface OpenCall {
  by: 'agent' | 'caller'
  parked?: SessionEvent<'tool/parked' | 'approval/asked'>
}

/** Turns the events of a run into those of one response, and finds where that response ends. */
export class Progress {
  readonly #session: SessionRef
  readonly #position: ChatPosition
  /** What the client has, as `call ID` and `result ID`. */
  readonly #known: ReadonlySet<string>
  readonly #open = new Map<string, OpenCall>()
  #written: readonly ToolCall[] = []
  #hasStarted = false
  #usage = NO_USAGE
  #output: unknown

  constructor(session: SessionRef, position: ChatPosition, known: readonly ChatMessage[] = []) {
    this.#session = session
    this.#position = position
    this.#known = new Set(
      known.flatMap((message) => {
        if (message.role === 'tool') return `result ${message.id}`
        return message.role === 'assistant'
          ? (message.calls ?? []).map(({ id }) => `call ${id}`)
          : []
      }),
    )
  }

  /** Whether a subagent or an earlier turn may be waiting for a person. This run would not show it. */
  get mayWaitElsewhere(): boolean {
    return !this.#hasStarted || [...this.#open.values()].some(({ parked }) => parked)
  }

  /** The response is over after a `pause` or an `end`. */
  *apply({ item, growth }: RunItem): Generator<ChatEvent> {
    this.#hasStarted = true
    const { resumed, after, live } = this.#position
    if (item.type === 'assistant/message') this.#written = item.data.toolCalls
    if (resumed && 'seq' in item && item.seq === after + 1) return
    if (growth && (growth.text || growth.reasoning || growth.voided))
      yield { type: 'growth', ...growth }
    if (!('seq' in item)) return
    const event = this.#translate(item)
    if (event && !('id' in event && this.#known.has(`${event.type} ${event.id}`))) yield event
    const mayPause = ['tool/parked', 'approval/asked', 'tool/result'].includes(item.type)
    if (!mayPause || item.seq < live || [...this.#open.values()].some(({ parked }) => !parked))
      return
    const pause = this.pause()
    if (pause.calls.length + pause.approvals.length + pause.questions.length > 0) yield pause
  }

  /** What the turn's own calls wait for now. */
  pause(): ChatPause {
    const pause: ChatPause = {
      type: 'pause',
      calls: [],
      approvals: [],
      questions: [],
      usage: this.#usage,
    }
    for (const { parked } of this.#open.values()) {
      if (!parked) continue
      const id = callKey(this.#session, parked.data.callId)
      const asked = { id, session: parked.session, askedAt: parked.time }
      if (parked.type === 'approval/asked') {
        pause.approvals.push({ ...parked.data, ...asked } satisfies Approval)
      } else if (parked.data.kind === QUESTION) {
        pause.questions.push({ ...(parked.data.detail as QuestionDetail), ...asked })
      } else if (parked.data.kind === CALL) {
        const { run: _, ...call } = parked.data.detail as CallDetail
        pause.calls.push({ id, ...call })
      }
    }
    return pause
  }

  #translate(event: SessionEvent): ChatEvent | undefined {
    const { type, data, seq } = event
    if ((type === 'assistant/message' || type === 'tool/answered') && data.usage)
      this.#usage = addUsage(this.#usage, data.usage)
    switch (type) {
      case 'assistant/message':
        return { type: 'reply', text: data.text, seq }
      case 'tool/call': {
        const { callId, name, caller } = data
        this.#open.set(callId, { by: caller ? 'caller' : 'agent' })
        const written = this.#written.find((call) => call.callId === callId)?.arguments ?? ''
        return caller ? undefined : this.#call('agent', callId, name, written)
      }
      case 'approval/asked':
        return this.#park(data.callId, event)
      case 'tool/parked': {
        this.#park(data.callId, event)
        if (data.kind !== CALL) return undefined
        const detail = data.detail as CallDetail
        return this.#call('caller', data.callId, detail.name, stringifyJson(detail.arguments))
      }
      case 'approval/decided':
      case 'tool/answered':
        return this.#park(data.callId, undefined)
      case 'cancel/requested':
        for (const callId of this.#open.keys()) this.#park(callId, undefined)
        return undefined
      case 'tool/result': {
        const { callId, content, isError, code } = data
        const by = this.#open.get(callId)?.by ?? 'agent'
        this.#open.delete(callId)
        return { type: 'result', by, id: callKey(this.#session, callId), content, isError, code }
      }
      case 'run/finished': {
        const { id, reason, usage, output, error } = data
        this.#output ??= output
        const isOwn = !this.#position.resumed && id === this.#position.run
        return isOwn ? { type: 'end', reason, usage, output, error } : undefined
      }
      case 'turn/end': {
        const { reason, error } = data
        return { type: 'end', reason, usage: this.#usage, output: this.#output, error }
      }
      default:
        return undefined
    }
  }

  #call(by: OpenCall['by'], callId: string, name: string, json: string): ChatEvent {
    return { type: 'call', by, id: callKey(this.#session, callId), name, arguments: json }
  }

  #park(callId: string, parked: OpenCall['parked']): undefined {
    const call = this.#open.get(callId)
    if (call) call.parked = parked
  }
}
