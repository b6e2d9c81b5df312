import type { NextStep } from '@drover/contracts/store'
import type { CallLimits } from '@drover/plugin'
import type { LoopState } from '@drover/session/state'

/** A step that takes longer than this gains little from a saved commit. */
const AHEAD_MS = 1000

/**
 * The step that `decide` will start once the open calls have their results, if nothing else happens
 * first. The store can then start it in the commit of the last result. Undefined if the loop will
 * have more to do than that.
 */
export function nextStepOf(
  { turn, inbox, cancel }: LoopState,
  { now, maxResultBytes = Number.MAX_SAFE_INTEGER }: CallLimits & { now: number },
): NextStep | undefined {
  const step = turn?.step
  if (!step?.reply || step.ended || cancel) return undefined
  const { calls } = step.reply
  if (calls.some(({ status }) => status === 'pending' || status === 'parked')) return undefined
  if (inbox.some(({ mode }) => mode !== 'followup')) return undefined
  const resultBytes = calls.reduce((left, { bytes = 0 }) => left - bytes, maxResultBytes)
  return resultBytes < 0 ? undefined : { step: step.number + 1, by: now + AHEAD_MS, resultBytes }
}
