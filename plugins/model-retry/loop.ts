import { type Context, type ModelFailure, type Recovery, when } from '@drover/plugin'
import { z } from 'zod'

export const Config = z.strictObject({
  attempts: z.int().positive().default(6).describe('The most requests to one route in one step'),
  emptyAttempts: z
    .int()
    .positive()
    .default(3)
    .describe('The limit on attempts when the model replies with nothing'),
  firstDelayMs: z
    .number()
    .min(0)
    .default(500)
    .describe('The delay before the first retry. It doubles with each failure'),
  maxDelayMs: z
    .number()
    .min(0)
    .default(30_000)
    .describe('The longest that the doubling makes a delay'),
  maxRetryAfterSeconds: z
    .number()
    .min(0)
    .default(120)
    .describe('A route whose Retry-After is longer than this is not retried'),
})
type Policy = z.infer<typeof Config>

/** Overflows and interruptions are not the route's fault. Compaction and the loop handle those. */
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

/** From a step's failures: how many routes are `spent`, and the failed `tries` of the next one. */
export function countFailures(
  failures: readonly ModelFailure[],
  policy: Policy,
): { spent: number; tries: number } {
  let [spent, tries] = [0, 0]
  for (const failure of failures)
    if (counts(failure) && givesUp(failure, ++tries, policy)) [spent, tries] = [spent + 1, 0]
  return { spent, tries }
}

/**
 * Decides what to do after the last of `failures`. `jitter`, from 0 to 1, spreads out the retries
 * of sessions that failed together.
 */
export function recover(
  failures: readonly ModelFailure[],
  fallbacks: number,
  policy: Policy,
  jitter: number,
): Recovery {
  const { spent, tries } = countFailures(failures, policy)
  if (spent > fallbacks) return { kind: 'fail' }
  if (tries === 0) return { kind: 'retry' }
  const backoff = Math.min(policy.firstDelayMs * 2 ** (tries - 1), policy.maxDelayMs)
  const asked = failures.at(-1)?.retryAfterMs ?? 0
  return { kind: 'retry', delayMs: Math.max(backoff * 0.75, asked) + backoff * 0.25 * jitter }
}

/** Retries a failed model request, and then tries each of the agent's fallback routes. */
export function apply(ctx: Context, policy: Policy): void {
  ctx.on(
    'agent/request-error',
    when(
      ({ error }) => counts(error),
      async ({ agent, turn, error }, next) => {
        // Later listeners are the deployment's own, so their result takes precedence.
        const theirs = await next()
        if (theirs.kind === 'retry' || !theirs.unhandled) return theirs
        const failures = [...(turn.step?.failures ?? []), error]
        return recover(failures, agent.fallbacks.length, policy, Math.random())
      },
    ),
  )

  ctx.on(
    'agent/request',
    when(
      ({ agent, attempt }) => attempt > 1 && agent.fallbacks.length > 0,
      async ({ agent: { fallbacks }, turn }, next) => {
        const { spent } = countFailures(turn.step?.failures ?? [], policy)
        const config = await next()
        if (spent === 0) return config
        return { ...config, model: fallbacks[Math.min(spent, fallbacks.length) - 1] }
      },
    ),
  )
}
