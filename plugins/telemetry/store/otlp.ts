import { readFileSync } from 'node:fs'
import type { Agent } from 'node:http'
import { DroverError, messageOf } from '@drover/contracts/errors'
import { SERVICES } from '@drover/contracts/ids'
import { type Host, proxiesOf, proxyAgentOf } from '@drover/plugin'
import type { TraceContext } from '@drover/session/trace'
import { type HrTime, SpanKind, SpanStatusCode, TraceFlags } from '@opentelemetry/api'
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http'
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto'
import {
  detectResources,
  envDetector,
  type Resource,
  resourceFromAttributes,
} from '@opentelemetry/resources'
import type { Span } from './spans.ts'

type ReadableSpan = Parameters<ProtobufExporter['export']>[0][number]

const EXPORTERS = { 'http/protobuf': ProtobufExporter, 'http/json': JsonExporter }
const SCOPE = { name: 'drover' }
const BATCH_SIZE = 512
/** Spans beyond this many are dropped, which bounds memory while the collector is down. */
const MAX_BUFFERED = 20_000

const hrTime = (ms: number): HrTime => [Math.floor(ms / 1000), (ms % 1000) * 1e6]

/**
 * The exporter's own support for proxies reads NO_PROXY by other rules. Given an agent, it no longer
 * reads the variables that name certificates.
 */
function proxyOptions(env: Host['env']): ConstructorParameters<typeof ProtobufExporter>[0] {
  const { httpProxy, httpsProxy } = proxiesOf(env)
  if (!httpProxy && !httpsProxy) return {}
  const [ca, cert, key] = ['CERTIFICATE', 'CLIENT_CERTIFICATE', 'CLIENT_KEY'].map((name) => {
    const path = env[`OTEL_EXPORTER_OTLP_TRACES_${name}`] || env[`OTEL_EXPORTER_OTLP_${name}`]
    return path ? readFileSync(path) : undefined
  })
  return { httpAgentOptions: async () => (await proxyAgentOf(env, { ca, cert, key })) as Agent }
}

/** Sends finished spans to the OTLP endpoint set by the standard `OTEL_*` variables. */
export class SpanExporter {
  readonly #exporter: ProtobufExporter
  readonly #resources: Map<string, Resource>
  readonly #buffer: ReadableSpan[] = []

  constructor({ env }: Host) {
    const protocol =
      env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL || 'http/protobuf'
    if (!Object.hasOwn(EXPORTERS, protocol))
      throw new DroverError(
        'INVALID_CONFIG',
        `the OTLP protocol must be ${Object.keys(EXPORTERS).join(' or ')}, not ${protocol}`,
      )
    this.#exporter = new EXPORTERS[protocol as keyof typeof EXPORTERS](proxyOptions(env))
    const shared = resourceFromAttributes({
      'service.namespace': env.OTEL_SERVICE_NAME || 'drover',
    }).merge(detectResources({ detectors: [envDetector] }))
    this.#resources = new Map(
      SERVICES.map((name) => [
        name,
        shared.merge(resourceFromAttributes({ 'service.name': name })),
      ]),
    )
  }

  add(
    { traceId, parentId }: TraceContext,
    { id, parent = parentId, service, name, attributes, ...times }: Span,
  ): void {
    if (this.#buffer.length >= MAX_BUFFERED) return
    const context = (spanId: string) => ({ traceId, spanId, traceFlags: TraceFlags.SAMPLED })
    const end = Date.parse(times.end)
    // The start and end may come from the clocks of different replicas.
    const start = Math.min(Date.parse(times.start), end)
    this.#buffer.push({
      name,
      kind: service === 'llm-gateway' ? SpanKind.CLIENT : SpanKind.INTERNAL,
      spanContext: () => context(id),
      parentSpanContext: parent === undefined ? undefined : context(parent),
      startTime: hrTime(start),
      endTime: hrTime(end),
      duration: hrTime(end - start),
      status: { code: attributes['error.type'] ? SpanStatusCode.ERROR : SpanStatusCode.UNSET },
      attributes: Object.fromEntries(
        Object.entries(attributes).filter(([, value]) => value !== undefined),
      ),
      resource: this.#resources.get(service) as Resource,
      instrumentationScope: SCOPE,
      ended: true,
      links: [],
      events: [],
      droppedAttributesCount: 0,
      droppedEventsCount: 0,
      droppedLinksCount: 0,
    })
  }

  async flush(): Promise<void> {
    while (this.#buffer.length > 0) {
      const batch = this.#buffer.splice(0, BATCH_SIZE)
      const error = await new Promise((resolve) =>
        this.#exporter.export(batch, (result) => resolve(result.error)),
      )
      if (error) throw new Error(`${batch.length} spans were dropped: ${messageOf(error)}`)
    }
  }
}
