/** How the fold counts usage. */
import type { Usage } from '@drover/contracts/llm'
import type { LoopState, TurnState } from './state.ts'
import { addUsage, NO_USAGE } from './usage.ts'

interface Source {
  /** It is a subagent's usage. */
  delegated?: boolean
  /** By default, the model of the turn's latest request. */
  model?: string
}

/** Adds usage to the session and the turn. */
export function spend(state: LoopState, usage: Usage | undefined, source: Source = {}): LoopState {
  if (!usage) return state
  const turn = state.turn && spendInTurn(state.turn, usage, source)
  return { ...state, usage: addUsage(state.usage, usage), turn }
}

function spendInTurn(turn: TurnState, added: Usage, source: Source): TurnState {
  const usage = addUsage(turn.usage, added)
  if (source.delegated) return { ...turn, usage, ownUsage: turn.ownUsage ?? turn.usage }
  const { model = turn.model ?? '' } = source
  const split = splitFor(turn, model) ?? (model === (turn.model ?? '') ? undefined : {})
  return {
    ...turn,
    usage,
    ownUsage: turn.ownUsage && addUsage(turn.ownUsage, added),
    usageByModel: split && { ...split, [model]: addUsage(split[model] ?? NO_USAGE, added) },
  }
}

/** The turn's `usageByModel` as it must be before `model` is used. */
export function splitFor(turn: TurnState, model: string): TurnState['usageByModel'] {
  const { usageByModel, model: current = '', ownUsage: own = turn.usage } = turn
  if (usageByModel || model === current) return usageByModel
  return own.inputTokens + own.outputTokens > 0 ? { [current]: own } : undefined
}
