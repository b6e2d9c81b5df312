import type { SessionEvent } from '@drover/contracts/events'

/** One bar in a turn's timeline. */
export interface Span {
  /** The horizontal band of the chart that it is drawn in. */
  lane: 'input' | 'model' | 'tools'
  kind: 'input' | 'model' | 'retry' | 'takeover' | 'compaction' | 'tool' | 'failed' | 'waiting'
  label: string
  /** The seq of the event that best describes the span. */
  seq: number
  /** Epoch milliseconds. A span that is still open has no end. */
  start: number
  end?: number
  /** Spans that overlap in a lane have different rows. */
  row: number
}

/** Turns the events of one turn into spans, which show where its time went. */
export function timeline(events: Iterable<SessionEvent>): Span[] {
  const spans: Span[] = []
  const tools = new Map<string, Span>()
  let model: Span | undefined
  for (const event of events) {
    const { seq } = event
    const at = Date.parse(event.time)
    const add = (span: Pick<Span, 'lane' | 'kind' | 'label'> & Partial<Span>): Span =>
      spans[spans.push({ seq, start: at, row: 0, ...span }) - 1] as Span
    const close = (span: Span | undefined, change?: Partial<Span>): undefined =>
      void (span && Object.assign(span, { seq, end: Math.max(at, span.start) }, change))
    const continueAs = (callId: string, kind: Span['kind']): void => {
      const span = tools.get(callId)
      close(span)
      if (span) tools.set(callId, add({ lane: 'tools', kind, label: span.label, row: span.row }))
    }
    switch (event.type) {
      case 'user/message':
      case 'cancel/requested':
        add({
          lane: 'input',
          kind: 'input',
          label: event.type === 'user/message' ? 'message' : 'cancel',
          end: at,
        })
        break
      case 'compaction/applied':
        add({ lane: 'input', kind: 'compaction', label: 'compaction', end: at })
        break
      case 'step/start':
        model = add({ lane: 'model', kind: 'model', label: `step ${event.data.step}` })
        break
      case 'assistant/attempt':
        close(model, { kind: event.data.error.code === 'INTERRUPTED' ? 'takeover' : 'retry' })
        model = add({
          lane: 'model',
          kind: 'model',
          label: model?.label ?? 'step',
          start: Math.max(at, event.data.retryAt ?? 0),
        })
        break
      case 'assistant/message':
        model = close(model)
        break
      case 'step/end':
        // An attempt that is still open was either never made, or cut short by the turn's end.
        if (model && model.start >= at) spans.splice(spans.lastIndexOf(model), 1)
        model = close(model)
        break
      case 'tool/call': {
        const taken = new Set([...tools.values()].map(({ row }) => row))
        let row = 0
        while (taken.has(row)) row++
        tools.set(
          event.data.callId,
          add({ lane: 'tools', kind: 'tool', label: event.data.name, row }),
        )
        break
      }
      case 'approval/asked':
      case 'tool/parked':
        continueAs(event.data.callId, 'waiting')
        break
      case 'approval/decided':
      case 'tool/answered':
        continueAs(event.data.callId, 'tool')
        break
      case 'tool/result':
        close(
          tools.get(event.data.callId),
          event.data.isError
            ? { kind: event.data.code === 'TOOL_OUTCOME_UNKNOWN' ? 'takeover' : 'failed' }
            : {},
        )
        tools.delete(event.data.callId)
        break
    }
  }
  return spans
}
