import { hash } from 'node:crypto'

/** A turn's trace. Its ids are derived from the log, so every service computes the same ones. */
export interface TraceContext {
  traceId: string
  /** The span that caused the turn, if any did. */
  parentId?: string
  sampled: boolean
}

const TRACEPARENT = /^00-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-([0-9a-f]{2})$/

/** The caller's trace if it sent a valid W3C `traceparent`, and otherwise a trace for this turn. */
export function traceOf(
  uid: string,
  { turn, traceparent }: { turn: number; traceparent?: string },
): TraceContext {
  const [, traceId, parentId, flags = ''] = TRACEPARENT.exec(traceparent ?? '') ?? []
  if (traceId) return { traceId, parentId, sampled: (Number.parseInt(flags, 16) & 1) === 1 }
  return { traceId: hash('sha256', `${uid} ${turn}`).slice(0, 32), sampled: true }
}

/** The id of a span in the session `uid`. `what` is a call's id, or the seq of the span's event. */
export function spanIdOf(uid: string, what: string | number): string {
  return hash('sha256', `${uid} span ${what}`).slice(0, 16)
}

/** Whether OpenTelemetry's standard variables turn tracing on. It is off without an endpoint. */
export function isTracing(env: Readonly<Record<string, string | undefined>>): boolean {
  const off = env.OTEL_SDK_DISABLED?.toLowerCase() === 'true' || env.OTEL_TRACES_EXPORTER === 'none'
  return !off && !!(env.OTEL_EXPORTER_OTLP_ENDPOINT || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT)
}
