import type {
  Approval,
  ApprovalDecision,
  DecidedApproval,
  ParkedAnswer,
  ParkedCall,
  ParkedQuery,
} from '@drover/contracts/approvals'
import type { CallResult, ListedCall } from '@drover/contracts/calls'
import type { Answered, Answers, PendingQuestion } from '@drover/contracts/questions'
import type { Page } from '@drover/contracts/sessions'
import type { Caller } from '@drover/contracts/store'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Lists and answers parked calls. In every service. */
    parked: Parked
    /** Lists and decides pending approvals. In every service. */
    approvals: Approvals
    /** Lists and answers agents' questions. In every service. */
    questions: Questions
    /** Lists and answers the calls of the tools that a caller runs. In every service. */
    calls: Calls
  }
}

/**
 * Selects the waiting calls to list. By default, the first 100 of the tenant `default`. With
 * `caller`, those of the caller's tenant that the caller may see.
 */
export type WaitingQuery = Partial<ParkedQuery> & { tenant?: string; caller?: Caller }

/** Options for reading or answering one parked call. */
export interface ParkedOptions {
  /** Who is asking. By default, the tenant `default` with no principal. */
  caller?: Caller
  /** If set, a call that was parked under another kind gives NOT_FOUND. */
  kind?: string
}

/**
 * Parked calls: tool calls that returned a `Parking` and wait for an answer without holding a
 * worker. A parked call's id is the `call.idempotencyKey` that its tool saw.
 *
 * @example
 * const { items } = await ctx.parked.list('review')
 * for (const { id } of items) await ctx.parked.answer(id, { output: 'Looks good.' })
 */
export interface Parked {
  /** Lists the calls of one kind that are still waiting, oldest session first. */
  list(kind: string, query?: WaitingQuery): Promise<Page<ParkedCall, string>>
  /** Gets a parked call, even one that has stopped waiting. Throws NOT_FOUND. */
  get(id: string, options?: ParkedOptions): Promise<ParkedCall>
  /**
   * Answers a call, and resolves once the answer is committed. Repeating the same answer is safe.
   * Throws ALREADY_DECIDED if the call has a different answer, and CONFLICT if it was cancelled.
   * Without `kind`, an answer that arrives before the call has parked waits until it has.
   */
  answer(id: string, answer: ParkedAnswer, options?: ParkedOptions): Promise<ParkedCall>
}

/** Tool calls that wait for a person to allow or deny them. */
export interface Approvals {
  /** Lists the pending approvals, oldest session first. */
  list(query?: WaitingQuery): Promise<Page<Approval, string>>
  /**
   * Allows or denies a call. Repeating the same decision is safe. Throws APPROVAL_NOT_FOUND,
   * ALREADY_DECIDED, FORBIDDEN, or CONFLICT if the call was cancelled.
   */
  decide(id: string, verdict: ApprovalDecision, caller?: Caller): Promise<DecidedApproval>
}

/** The questions that agents ask with the `ask_user_question` tool. */
export interface Questions {
  /** Lists the unanswered questions, oldest session first. */
  list(query?: WaitingQuery): Promise<Page<PendingQuestion, string>>
  /**
   * Answers one call's questions, in their order. Repeating the same answers is safe. Throws
   * NOT_FOUND, INVALID_REQUEST, ALREADY_DECIDED, or CONFLICT if the call was cancelled.
   */
  answer(id: string, answers: Answers, caller?: Caller): Promise<Answered>
}

/** The calls of the tools that a caller gave to a session or a run. */
export interface Calls {
  /** Lists the unanswered calls, oldest session first. */
  list(query?: WaitingQuery): Promise<Page<ListedCall, string>>
  /**
   * Answers a call. Repeating the same answer is safe. Throws NOT_FOUND, ALREADY_DECIDED, or
   * CONFLICT if the call was cancelled.
   */
  answer(id: string, result: CallResult, caller?: Caller): Promise<Answered>
}
