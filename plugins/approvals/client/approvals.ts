import type { Context } from '@deepseek-ai/cordis'
import {
  AnswerParked,
  APPROVAL,
  type Approval,
  type ApprovalDecision,
  DecideApproval,
  type DecidedApproval,
  GetParked,
  ListParked,
  type ParkedAnswer,
  type ParkedCall,
  type ParkedQuery,
} from '@drover/contracts/approvals'
import type { EventData } from '@drover/contracts/events'
import { DEFAULT_TENANT } from '@drover/contracts/ids'
import type { Page } from '@drover/contracts/sessions'
import type { Caller } from '@drover/contracts/store'
import { ANYONE } from '@drover/runtime/agents'
import type {} from '@drover/runtime/store'

declare module '@deepseek-ai/cordis' {
  interface Context {
    approvals: Approvals
    parked: Parked
  }
}

/** By default, the first 100 of the tenant `default`. With `caller`, those that it may see in its tenant. */
export type WaitingQuery = Partial<ParkedQuery> & { tenant?: string; caller?: Caller }

export interface ParkedOptions {
  /** By default, the tenant `default` and no principal. */
  caller?: Caller
  /** A call of any other kind is not found. */
  kind?: string
}

/** The calls whose tools returned a `Parking`, from any service. The id of one is its `call.idempotencyKey`. */
export interface Parked {
  /** Those that still wait, the oldest session's first. */
  list(kind: string, query?: WaitingQuery): Promise<Page<ParkedCall, string>>
  /** Also finds one that waits no longer. Throws NOT_FOUND. */
  get(id: string, options?: ParkedOptions): Promise<ParkedCall>
  /**
   * Resolves once the answer is committed. The same answer again is harmless. Another throws ALREADY_DECIDED, and one to a
   * cancelled call CONFLICT. Without `kind`, an answer that overtakes its call's parking waits for it.
   */
  answer(id: string, answer: ParkedAnswer, options?: ParkedOptions): Promise<ParkedCall>
}

export interface Approvals {
  /** Those that are pending, the oldest session's first. */
  list(query?: WaitingQuery): Promise<Page<Approval, string>>
  /** The same decision again is harmless. Throws APPROVAL_NOT_FOUND, ALREADY_DECIDED, CONFLICT (it was cancelled) or FORBIDDEN. */
  decide(id: string, verdict: ApprovalDecision, caller?: Caller): Promise<DecidedApproval>
}

function approvalOf({ session, askedAt, detail }: ParkedCall): Approval {
  return { ...(detail as EventData<'approval/asked'>), session, askedAt }
}

export const inject = ['store']

export function apply(ctx: Context): void {
  const { store } = ctx
  const parked: Parked = {
    list: (
      kind,
      { caller, tenant = caller?.tenant ?? DEFAULT_TENANT, limit = 100, ...query } = {},
    ) => store.ask(undefined, ListParked, { tenant, caller, kind, query: { ...query, limit } }),
    get: (id, { caller = ANYONE, kind } = {}) =>
      store.ask(undefined, GetParked, { caller, id, kind }),
    answer: (id, answer, { caller = ANYONE, kind } = {}) =>
      store.ask(undefined, AnswerParked, { caller, id, kind, answer }),
  }
  ctx.provide('parked', parked)
  ctx.provide('approvals', {
    async list(query) {
      const { items, next } = await parked.list(APPROVAL, query)
      return { items: items.map(approvalOf), next }
    },
    decide: (id, verdict, caller = ANYONE) =>
      store.ask(undefined, DecideApproval, { caller, id, verdict }),
  })
}
