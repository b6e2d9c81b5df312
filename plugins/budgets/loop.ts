import type { ErrorInfo } from '@drover/contracts/errors'
import { type ComingStep, type Context, skipWhen } from '@drover/plugin'
import { remainingOf } from './allowance.ts'

/** The error for the first limit that the turn has reached at that time, if any. */
function exhausted(
  { agent, turn, step }: Omit<ComingStep, 'by'>,
  time = Date.now(),
): ErrorInfo | undefined {
  if (step > agent.maxSteps)
    return { code: 'MAX_STEPS', message: `the turn used all of its ${agent.maxSteps} steps` }
  const left = remainingOf(turn, agent.budget)
  if (!left) return undefined
  const { inputTokens, outputTokens, cost } = turn.usage
  if (left.tokens === 0)
    return {
      code: 'MAX_TOKENS',
      message: `the turn's budget of tokens is spent: it used ${inputTokens + outputTokens}`,
    }
  if (left.cost === 0 && cost === undefined)
    return {
      code: 'PRICE_UNKNOWN',
      message: 'the turn has a budget of cost, but its model has no price. Configure one',
    }
  if (left.cost === 0)
    return {
      code: 'MAX_COST',
      message: `the turn's budget of cost is spent: it used $${cost?.toPrecision(3)}`,
    }
  if (left.until !== undefined && time >= left.until)
    return { code: 'MAX_SECONDS', message: "the turn's time is up" }
  return undefined
}

/** Ends a turn that has used up its steps, tokens, cost or time. The next turn starts afresh. */
export function apply(ctx: Context): void {
  ctx.on(
    'agent/pre-step',
    skipWhen(
      (step) => !exhausted(step, step.by),
      (step, next) => {
        const error = exhausted(step)
        return error ? { kind: 'stop', reason: 'budget', error } : next()
      },
    ),
  )
}
