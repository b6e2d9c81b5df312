/** A session's state. `fold` computes it from the log, and the loop's `decide` acts on it. */
import type { Actor } from '@drover/contracts/actor'
import type { Allowance } from '@drover/contracts/agent'
import type { CallerTool } from '@drover/contracts/calls'
import type { JsonObject } from '@drover/contracts/content'
import type { EventData } from '@drover/contracts/events'
import type {
  FinishReason,
  ModelFailure,
  RequestHeader,
  ToolCall,
  Usage,
} from '@drover/contracts/llm'

export { checkpointOf, evolve, fold, INITIAL_STATE } from './fold.ts'

/** A message in the inbox, with the seq of its `inbox/added` event. */
export type InboxMessage = EventData<'inbox/added'> & { seq: number }

/** One tool call of the model's reply. */
export interface CallState {
  callId: string
  name: string
  /**
   * `pending`: not dispatched yet. `queued`: dispatched to a pool. `claimed`: a worker has logged
   * `tool/start`. `parked`: waiting for an approval or an answer. `closed`: it has its result.
   */
  status: 'pending' | 'queued' | 'claimed' | 'parked' | 'closed'
  /** The size of its result, once it is closed. */
  bytes?: number
}

/** One step: a model request, and the tool calls in its reply. */
export interface StepState {
  /** Counts from 1 in each turn. */
  number: number
  /** The model requests that failed. The next attempt's number is `failures.length + 1`. */
  failures: readonly ModelFailure[]
  /** The earliest time for the next attempt, in epoch milliseconds. */
  retryAt?: number
  /** How many attempts had failed when the history was last compacted for this step. */
  compactedAt?: number
  /** Unset until the model has replied. */
  reply?: { text: string; finish?: FinishReason; calls: readonly CallState[] }
  /** Whether its `step/end` has been logged. */
  ended: boolean
}

/** The open turn. */
export interface TurnState {
  /** Counts from 1 in each session. */
  number: number
  /** The seq of its `turn/start` event. */
  seq: number
  /** In ISO 8601. */
  startedAt: string
  /** The version that runs the turn, of a stored agent. */
  agentVersion?: number
  /** The caller whose message opened the turn. */
  principal?: string
  /** That caller's API key. */
  keyId?: string
  /** The issuer of that caller's token. Two issuers may use the same principal. */
  issuer?: string
  /** Other callers whose messages the turn has taken. Its calls must pass policy as each of them. */
  others?: readonly Actor[]
  /** In a subagent's session: the share of its parent's budget that the turn may spend. */
  budget?: Allowance
  /** The runs whose messages the turn has taken. They finish when it ends. */
  runs: readonly { id: string; outputSchema?: JsonObject }[]
  /** The tools that the caller runs, from the latest of the turn's messages that has any. */
  tools?: readonly CallerTool[]
  /** The turn's usage so far, including that of its subagents. */
  usage: Usage
  /** The usage without that of subagents. Unset until a subagent has answered. */
  ownUsage?: Usage
  /** The model of its latest request, as `provider/model`. */
  model?: string
  /** Its own usage for each model. Unset until it has used a second one. */
  usageByModel?: Readonly<Record<string, Usage>>
  /** Whether the turn has taken any input from the inbox. */
  consumed: boolean
  /** Whether the model has replied in this turn. */
  answered: boolean
  /** How many messages plugins have sent to the model in this turn, by their `source`. */
  prompts: Readonly<Record<string, number>>
  /** The latest reply's calls, and how many replies in a row have made exactly those calls. */
  repeats?: { calls: readonly ToolCall[]; count: number }
  /** The latest step, whether or not it has ended. */
  step?: StepState
}

/** All that the loop needs to know about a session. Its size does not grow with the log. */
export interface LoopState {
  /** The seq of the last event that was applied. */
  head: number
  /** The messages that no step has taken yet, oldest first. */
  inbox: readonly InboxMessage[]
  /** The seq of a cancel that has not been carried out yet. */
  cancel?: number
  /** How many turns have started. */
  turns: number
  /** Unset between turns. */
  turn?: TurnState
  /** The route, parameters, prompt and tools of the latest model request. */
  header?: RequestHeader
  /** The seq of the event that `header` came from, or 0. */
  headerSeq: number
  /** The session's total usage. A fork starts from zero. */
  usage: Usage
  /**
   * The size of the next request, in tokens. `estimated` is our estimate for its messages alone.
   * `reported` covers the whole request: the provider's last count, plus our estimate for what has
   * been added since.
   */
  context: { estimated: number; reported: number }
  /** Whether any message or result has been cut short for the model. */
  abridged: boolean
  /** Whether a caller's request for a compaction is pending. */
  compact?: boolean
  /**
   * Set while the log shows nothing that can have put a file in the session's own workspace: no tool
   * call, no fork, and no event whose type starts with `workspace/`.
   */
  untouched?: boolean
}
