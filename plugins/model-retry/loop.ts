import type { Context } from '@deepseek-ai/cordis'
import type { ModelFailure } from '@drover/contracts/llm'
import type { Recovery } from '@drover/plugin/turn'
import { z } from 'zod'

export const Config = z.strictObject({
  attempts: z.int().positive().default(6).describe('Requests to one route in one step'),
  emptyAttempts: z
    .int()
    .positive()
    .default(3)
    .describe('The same, when the model replies with nothing'),
  firstDelayMs: z.number().min(0).default(500).describe('Doubles with each failure'),
  maxDelayMs: z.number().min(0).default(30_000),
  maxRetryAfterSeconds: z
    .number()
    .min(0)
    .default(120)
    .describe('A provider that asks for a longer wait is given up on'),
})
type Policy = z.infer<typeof Config>

/** Compaction answers an overflow, and the loop an interruption. Neither says anything about the route. */
const counts = ({ code }: ModelFailure): boolean =>
  code !== 'CONTEXT_OVERFLOW' && code !== 'INTERRUPTED'

function givesUp(
  { code, retryable, retryAfterMs = 0 }: ModelFailure,
  tries: number,
  policy: Policy,
): boolean {
  const allowed =
    code === 'EMPTY_REPLY' ? Math.min(policy.emptyAttempts, policy.attempts) : policy.attempts
  return !retryable || tries >= allowed || retryAfterMs > policy.maxRetryAfterSeconds * 1000
}

/** How many routes a step's failures have used up, and how often the next has failed. The log alone decides it. */
export function standing(
  failures: readonly ModelFailure[],
  policy: Policy,
): { spent: number; tries: number } {
  let [spent, tries] = [0, 0]
  for (const failure of failures)
    if (counts(failure) && givesUp(failure, ++tries, policy)) [spent, tries] = [spent + 1, 0]
  return { spent, tries }
}

/** What follows the last of `failures`. `jitter`, from 0 to 1, keeps sessions that failed together from returning together. */
export function recover(
  failures: readonly ModelFailure[],
  fallbacks: number,
  policy: Policy,
  jitter: number,
): Recovery {
  const { spent, tries } = standing(failures, policy)
  if (spent > fallbacks) return { kind: 'fail' }
  if (tries === 0) return { kind: 'retry' }
  const backoff = Math.min(policy.firstDelayMs * 2 ** (tries - 1), policy.maxDelayMs)
  const asked = failures.at(-1)?.retryAfterMs ?? 0
  return { kind: 'retry', delayMs: Math.max(backoff * 0.75, asked) + backoff * 0.25 * jitter }
}

/** Tries a failed request again, and then on each of the agent's fallback routes. */
export function apply(ctx: Context, policy: Policy): void {
  ctx.on('agent/request-error', async ({ agent, turn, error }, next) => {
    // Later listeners are a deployment's own, and know better.
    const theirs = await next()
    if (theirs.kind === 'retry' || !theirs.unhandled || !counts(error)) return theirs
    return recover(
      [...(turn.step?.failures ?? []), error],
      agent.fallbacks.length,
      policy,
      Math.random(),
    )
  })

  ctx.on('agent/request', ({ agent: { fallbacks }, turn }, next) => {
    const spent = turn.step && fallbacks.length > 0 ? standing(turn.step.failures, policy).spent : 0
    if (spent === 0) return next()
    return next().then((config) => ({
      ...config,
      model: fallbacks[Math.min(spent, fallbacks.length) - 1],
    }))
  })
}
