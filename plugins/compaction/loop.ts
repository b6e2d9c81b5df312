import type { Compaction } from '@drover/contracts/compaction'
import type { ModelFailure } from '@drover/contracts/llm'
import { type Compacting, type CompactionVerdict, type Context, when } from '@drover/plugin'
import { abridge } from '@drover/session/abridge'
import { BYTES_PER_TOKEN, headerTokens } from '@drover/session/size'
import type { LoopState } from '@drover/session/state'
import { z } from 'zod'
import { plan, spaceOf } from './plan.ts'
import { askForSummary, isOverflow, SUMMARY_PROMPT } from './summary.ts'

export const Config = z.strictObject({
  threshold: z
    .number()
    .min(0.1)
    .max(0.95)
    .default(0.8)
    .describe("The share of the model's window at which to compact"),
  prompt: z
    .string()
    .min(1)
    .default(SUMMARY_PROMPT)
    .describe('The system prompt of a request for a summary'),
})
type Config = z.infer<typeof Config>

/** The most overflows that are retried in one step. Each retry roughly halves the history. */
const MAX_OVERFLOWS = 6

/** The step's latest overflow, if the history has not been compacted since. */
function overflowOf({ turn }: LoopState): ModelFailure | undefined {
  return turn?.step?.failures.findLast(
    (failure, index) => index >= (turn.step?.compactedAt ?? 0) && isOverflow(failure),
  )
}

/** Why the history must be compacted now. Undefined if it need not be. */
function triggerOf(
  { state, header }: Compacting,
  config: Config,
): Compaction['trigger'] | undefined {
  if (overflowOf(state)) return 'overflow'
  if (state.compact) return 'request'
  const { room } = spaceOf(state, header, config.threshold)
  return state.context.estimated > room ? 'pressure' : undefined
}

async function compact(
  compacting: Compacting,
  trigger: Compaction['trigger'],
  config: Config,
): Promise<Compaction | undefined> {
  const space = spaceOf(compacting.state, compacting.header, config.threshold)
  const conversation = await compacting.conversation()
  const planned = plan(conversation, compacting.state, space, trigger)
  if (!planned?.summaryBytes) return planned?.compaction
  const { compaction, summaryBytes } = planned
  const { keepFrom } = compaction
  const tokens =
    trigger === 'overflow'
      ? Math.min(space.room, compacting.state.context.estimated / 2)
      : space.room * 0.85
  const text = await askForSummary(compacting, {
    system: `${config.prompt} Use at most ${Math.ceil(summaryBytes / 8)} words.`,
    keepFrom,
    bytes: Math.max(Math.floor(tokens * BYTES_PER_TOKEN), 2 * summaryBytes),
  })
  // If the model gave no summary, the transcript is used instead, cut to the same size.
  return {
    ...compaction,
    summary: text ? abridge(text, summaryBytes) : conversation.transcript(keepFrom, summaryBytes),
  }
}

/** Compacts the history at the threshold, after a context overflow, and when a caller asks. */
export function apply(ctx: Context, config: Config): void {
  ctx.on(
    'agent/request-error',
    when(
      ({ error, turn }) =>
        isOverflow(error) && (turn.step?.failures.filter(isOverflow).length ?? 0) < MAX_OVERFLOWS,
      () => ({ kind: 'retry' }),
    ),
  )

  ctx.on(
    'agent/compact',
    when(
      (compacting) => triggerOf(compacting, config) !== undefined,
      async (compacting, next) => {
        const { state, header } = compacting
        const overflow = overflowOf(state)
        // Only an overflow fails the turn. An estimate may be wrong, so the request is still tried.
        const giveUp = (why: string): CompactionVerdict | Promise<CompactionVerdict> =>
          overflow
            ? {
                kind: 'fail',
                error: { code: overflow.code, message: `${overflow.message} (${why})` },
              }
            : next()
        const fixed = headerTokens(header)
        if (overflow && fixed + (header.params.maxTokens ?? 0) >= header.route.contextWindow) {
          return giveUp(
            `the system prompt and tools, about ${fixed} tokens, and maxTokens leave no room in a window of ${header.route.contextWindow}`,
          )
        }
        const trigger = triggerOf(compacting, config)
        const compaction = trigger && (await compact(compacting, trigger, config))
        if (compaction) return { kind: 'compact', compaction }
        return giveUp(
          'the history cannot be made any shorter: use a smaller prompt, fewer tools or a larger model',
        )
      },
    ),
  )
}
