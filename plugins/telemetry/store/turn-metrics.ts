import { SERVICES } from '@drover/contracts/ids'
import { FAILURE_CODES, type Usage } from '@drover/contracts/llm'
import { TurnEndReason } from '@drover/contracts/runs'
import { serviceAt } from '@drover/contracts/subjects'
import type { Context } from '@drover/plugin'
import { openMetrics } from '@drover/plugin'
import type {} from '@drover/plugin/store'
import { LRUCache } from 'lru-cache'

/** Plugins can use any string as an error code, but a label must have few distinct values. */
const labelOf = (code: string | undefined): string =>
  code && /^[A-Z_]{1,40}$/.test(code) ? code : 'OTHER'

/**
 * Counts the turns, steps, tokens and tool calls that this replica commits. Each event is committed
 * once, so aggregate the replicas with `sum`.
 */
export async function apply(ctx: Context): Promise<void> {
  const metrics = await openMetrics(ctx)
  if (!metrics) return
  const turns = metrics.counter('drover_turns_total', 'Turns that ended.', ['reason'])
  const steps = metrics.histogram(
    'drover_step_seconds',
    'From the start of a model request to its last tool result.',
    [],
  )
  const tokens = metrics.counter('drover_tokens_total', 'Tokens used. `input` includes `cached`.', [
    'kind',
  ])
  const cost = metrics.counter(
    'drover_cost_dollars_total',
    'The cost of model requests whose price is known.',
    [],
  )
  const failures = metrics.counter('drover_model_failures_total', 'Model requests that failed.', [
    'code',
  ])
  const tools = metrics.counter(
    'drover_tool_calls_total',
    'Tool results: `ok`, or the code of the error.',
    ['outcome'],
  )
  const takeovers = metrics.counter(
    'drover_takeovers_total',
    'Sessions taken over from a replica that was lost.',
    ['from'],
  )

  // Each series starts at 0, because rate() misses an increment that creates its series.
  for (const reason of TurnEndReason.options) turns.inc({ reason }, 0)
  for (const kind of ['input', 'output', 'cached']) tokens.inc({ kind }, 0)
  for (const outcome of ['ok', 'TOOL_OUTCOME_UNKNOWN']) tools.inc({ outcome }, 0)
  for (const from of SERVICES)
    if (from !== 'api' && from !== 'llm-gateway') takeovers.inc({ from }, 0)
  for (const code of [...FAILURE_CODES, 'OTHER']) failures.inc({ code }, 0)

  // With `max`, the cache would preallocate its slots and clear them all whenever it became empty.
  const stepStarts = new LRUCache<string, number>({ maxSize: 20_000, sizeCalculation: () => 1 })

  function countUsage(usage: Usage | undefined): void {
    if (!usage) return
    tokens.inc({ kind: 'input' }, usage.inputTokens)
    tokens.inc({ kind: 'output' }, usage.outputTokens)
    if (usage.cachedInputTokens) tokens.inc({ kind: 'cached' }, usage.cachedInputTokens)
    if (usage.cost) cost.inc(usage.cost)
  }

  ctx.on('store/takeover', (address, sessions) =>
    takeovers.inc({ from: serviceAt(address) }, sessions),
  )
  ctx.on('store/committed', ({ operation, after: { info }, events }) => {
    if (operation.kind === 'input') return
    for (const event of events) {
      switch (event.type) {
        case 'step/start':
          stepStarts.set(info.uid, performance.now())
          break
        case 'step/end': {
          const start = stepStarts.get(info.uid)
          if (start) steps.observe((performance.now() - start) / 1000)
          break
        }
        // Time spent parked would distort the histogram, and a waiting session must use no memory.
        case 'approval/asked':
        case 'tool/parked':
          stepStarts.delete(info.uid)
          break
        case 'assistant/attempt':
          failures.inc({ code: labelOf(event.data.error.code) })
          countUsage(event.data.usage)
          break
        case 'assistant/message':
          countUsage(event.data.usage)
          break
        case 'tool/result':
          tools.inc({ outcome: event.data.isError ? labelOf(event.data.code) : 'ok' })
          break
        case 'turn/end':
          stepStarts.delete(info.uid)
          turns.inc({ reason: event.data.reason })
      }
    }
  })
}
