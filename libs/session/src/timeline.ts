import type { SessionEvent } from '@drover/contracts/events'
import type { Usage } from '@drover/contracts/llm'
import { modelOf } from './usage.ts'

/**
 * What a span's time went on.
 * - `queued`: the message waited for its turn to start.
 * - `attempt`: a model request that failed. `backoff` is the wait before the next one.
 * - `takeover`: a request or a call that was lost with its process.
 * - `worker`: a call waited for a worker. `approval` and `parked` are its waits for an answer.
 * - `failed`: a call that ended with an error.
 */
export type SpanKind =
  | 'queued'
  | 'input'
  | 'model'
  | 'attempt'
  | 'backoff'
  | 'summary'
  | 'takeover'
  | 'worker'
  | 'tool'
  | 'failed'
  | 'approval'
  | 'parked'

/** One bar in a turn's timeline. */
export interface Span {
  /** The horizontal band of the chart that it is drawn in. */
  lane: 'input' | 'model' | 'tools'
  kind: SpanKind
  /** The model or the tool. Empty if there is neither. */
  label: string
  /** The seq of the event that best describes the span. */
  seq: number
  /** Epoch milliseconds. A span that is still open has no end. */
  start: number
  end?: number
  /** Spans that overlap in a lane have different rows. */
  row: number
  /** What a model request or a subagent used. */
  usage?: Usage
}

class Builder {
  readonly spans: Span[] = []
  /** The open span of each call. */
  readonly #calls = new Map<string, Span>()
  #queued: Span | undefined
  #request: Span | undefined
  #backoff: Span | undefined
  #model = ''
  #isStarted = false
  #awaitsReply = false
  #seq = 0
  #at = 0

  apply(event: SessionEvent): void {
    this.#seq = event.seq
    this.#at = Date.parse(event.time)
    this.#applyInput(event)
    this.#applyModel(event)
    this.#applyTools(event)
  }

  #applyInput({ type }: SessionEvent): void {
    if (type === 'inbox/added' && !this.#isStarted) this.#queued ??= this.#open('input', 'queued')
    if (type === 'turn/start') {
      this.#isStarted = true
      this.#close(this.#queued)
    }
    if (type === 'user/message') this.#close(this.#open('input', 'input', 'message'))
    if (type === 'cancel/requested') this.#close(this.#open('input', 'input', 'cancel'))
  }

  #applyModel(event: SessionEvent): void {
    switch (event.type) {
      case 'request/header':
        this.#model = modelOf(event.data.route)
        if (this.#request) this.#request.label = this.#model
        break
      case 'step/start':
        this.#awaitsReply = true
        this.#request = this.#open('model', 'model', this.#model)
        break
      case 'assistant/attempt': {
        const { error, retryAt = 0, usage } = event.data
        this.#close(this.#request, {
          kind: error.code === 'INTERRUPTED' ? 'takeover' : 'attempt',
          usage,
        })
        const start = Math.max(this.#at, retryAt)
        if (retryAt) this.#backoff = this.#open('model', 'backoff', '', { end: start })
        this.#request = this.#open('model', 'model', this.#model, { start })
        break
      }
      case 'compaction/summarising': {
        // No request was made for the reply yet. After a failed summary, that time was a backoff.
        const failed = this.spans.at(-2)?.kind === 'summary' && this.#request
        if (failed) this.#close(failed, { kind: 'backoff', label: '' })
        else this.#discard(this.#request)
        this.#request = this.#open('model', 'summary', modelOf(event.data.route))
        break
      }
      case 'compaction/summarised':
        this.#close(this.#request, { usage: event.data.usage })
        this.#request = this.#awaitsReply ? this.#open('model', 'model', this.#model) : undefined
        break
      case 'assistant/message':
        this.#close(this.#request, { usage: event.data.usage })
        this.#request = undefined
        this.#awaitsReply = false
        break
      case 'step/end':
        // A request that is still open was either never made, or cut short by the turn's end.
        if (this.#backoff?.end) this.#backoff.end = Math.min(this.#backoff.end, this.#at)
        if (this.#request && this.#request.start >= this.#at) this.#discard(this.#request)
        this.#close(this.#request)
        this.#request = undefined
        this.#awaitsReply = false
    }
  }

  #applyTools(event: SessionEvent): void {
    switch (event.type) {
      case 'tool/call': {
        const taken = new Set([...this.#calls.values()].map(({ row }) => row))
        let row = 0
        while (taken.has(row)) row++
        this.#calls.set(event.data.callId, this.#open('tools', 'tool', event.data.name, { row }))
        break
      }
      case 'tool/start':
        this.#continue(event.data.callId, 'tool', { kind: 'worker' })
        break
      case 'approval/asked':
        this.#continue(event.data.callId, 'approval', { kind: 'worker' })
        break
      case 'tool/parked':
        this.#continue(event.data.callId, 'parked')
        break
      case 'approval/decided':
        this.#continue(event.data.callId, 'tool')
        break
      case 'tool/answered':
        this.#continue(event.data.callId, 'tool', { usage: event.data.usage })
        break
      case 'tool/result': {
        const { callId, isError, code, ms } = event.data
        // An idempotent call has no `tool/start`, so its result says how long it ran.
        const open = this.#calls.get(callId)
        if (open && ms !== undefined && this.#at - ms > open.start)
          this.#continue(callId, 'tool', { kind: 'worker', end: this.#at - ms })
        const last = this.#calls.get(callId)
        const failure = code === 'TOOL_OUTCOME_UNKNOWN' ? 'takeover' : 'failed'
        this.#close(last, isError && last?.kind === 'tool' ? { kind: failure } : {})
        this.#calls.delete(callId)
      }
    }
  }

  #open(lane: Span['lane'], kind: SpanKind, label = '', rest?: Partial<Span>): Span {
    const span = { lane, kind, label, seq: this.#seq, start: this.#at, row: 0, ...rest }
    this.spans.push(span)
    return span
  }

  #close(span: Span | undefined, change?: Partial<Span>): void {
    if (span) Object.assign(span, { seq: this.#seq, end: Math.max(this.#at, span.start) }, change)
  }

  #discard(span: Span | undefined): void {
    if (span) this.spans.splice(this.spans.lastIndexOf(span), 1)
  }

  /** Ends a call's open span with `change`, and starts one of another kind where it ends. */
  #continue(callId: string, kind: SpanKind, change?: Partial<Span>): void {
    const span = this.#calls.get(callId)
    if (!span) return
    this.#close(span, change)
    this.#calls.set(
      callId,
      this.#open('tools', kind, span.label, { row: span.row, start: span.end }),
    )
  }
}

/**
 * Turns the events of one turn into spans, which show where its time went. Put two earlier events
 * before them, if there are any: the `request/header` that applies, and the `inbox/added` of the
 * message that started the turn.
 */
export function timeline(events: Iterable<SessionEvent>): Span[] {
  const builder = new Builder()
  for (const event of events) builder.apply(event)
  return builder.spans
}
