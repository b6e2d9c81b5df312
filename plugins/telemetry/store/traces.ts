import type { RequestHeader } from '@drover/contracts/llm'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Context } from '@drover/plugin'
import { runPeriodically } from '@drover/plugin'
import { lastEvent, readEvents } from '@drover/plugin/store'
import { headerAt } from '@drover/session/snapshot'
import { isTracing, traceOf } from '@drover/session/trace'
import { z } from 'zod'
import { TurnSpans } from './spans.ts'

export const Config = z.strictObject({
  content: z
    .boolean()
    .default(false)
    .describe("Puts prompts, answers, and tools' arguments and results in spans"),
  sampleRatio: z.number().min(0).max(1).default(1).describe('The fraction of traces to export'),
})

export const inject = ['persistence']

/**
 * Exports a trace for each turn. The trace is built from the log after the turn ends, so it is
 * complete even if processes crashed during the turn, and it adds no work to a step.
 */
export async function apply(
  ctx: Context,
  { content, sampleRatio }: z.infer<typeof Config>,
): Promise<void> {
  const { persistence, host } = ctx
  if (!isTracing(host.env)) return
  const exporter = new (await import('./otlp.ts')).SpanExporter(host)
  const reading = new Set<Promise<void>>()

  /** Prefers the last turn's snapshot, because a search for the header may scan the whole log. */
  async function headerBefore(
    session: SessionInfo,
    seq: number,
  ): Promise<RequestHeader | undefined> {
    const snapshot = (await lastEvent(persistence, session, 'turn/end', seq))?.data.snapshot
    if (!snapshot) return (await lastEvent(persistence, session, 'request/header', seq))?.data
    return headerAt(snapshot.header, async (range) =>
      JSON.parse((await persistence.read(session, range)).json),
    )
  }

  async function trace(session: SessionInfo, end: number): Promise<void> {
    const start = await lastEvent(persistence, session, 'turn/start', end)
    if (!start) return
    const context = traceOf(session.uid, start.data)
    const chosen = Number.parseInt(context.traceId.slice(-8), 16) < sampleRatio * 2 ** 32
    if (!context.sampled || !chosen) return
    const spans = new TurnSpans(session, start, await headerBefore(session, start.seq), content)
    for await (const event of readEvents(persistence, session, { after: start.seq, until: end })) {
      const span = spans.next(event)
      if (span) exporter.add(context, span)
    }
  }

  ctx.on('store/committed', async ({ operation, after, events }) => {
    if (operation.kind !== 'decision') return
    for (const { type, seq } of events) {
      if (type !== 'turn/end') continue
      const read = trace(after.info, seq)
      reading.add(read)
      await read.finally(() => reading.delete(read))
    }
  })
  runPeriodically(ctx, 500, 'exporting traces', () => exporter.flush())
  ctx.on('service/drain', async () => {
    await Promise.allSettled(reading)
    await exporter.flush()
  })
}
