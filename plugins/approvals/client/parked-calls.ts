import {
  AnswerParked,
  APPROVAL,
  type Approval,
  DecideApproval,
  GetParked,
  ListParked,
  type ParkedCall,
} from '@drover/contracts/approvals'
import type { EventData } from '@drover/contracts/events'
import { DEFAULT_TENANT } from '@drover/contracts/ids'
import type { Caller, Context, Parked } from '@drover/plugin'

const DEFAULT_CALLER: Caller = { tenant: DEFAULT_TENANT }

function approvalOf({ session, askedAt, detail }: ParkedCall): Approval {
  return { ...(detail as EventData<'approval/asked'>), session, askedAt }
}

export const inject = ['store']

/** Provides `ctx.parked` and `ctx.approvals`, which call session-store. */
export function apply(ctx: Context): void {
  const { store } = ctx
  const parked: Parked = {
    list: (
      kind,
      { caller, tenant = caller?.tenant ?? DEFAULT_TENANT, limit = 100, ...query } = {},
    ) => store.ask(undefined, ListParked, { tenant, caller, kind, query: { ...query, limit } }),
    get: (id, { caller = DEFAULT_CALLER, kind } = {}) =>
      store.ask(undefined, GetParked, { caller, id, kind }),
    answer: (id, answer, { caller = DEFAULT_CALLER, kind } = {}) =>
      store.ask(undefined, AnswerParked, { caller, id, kind, answer }),
  }
  ctx.provide('parked', parked)
  ctx.provide('approvals', {
    async list(query) {
      const { items, next } = await parked.list(APPROVAL, query)
      return { items: items.map(approvalOf), next }
    },
    decide: (id, verdict, caller = DEFAULT_CALLER) =>
      store.ask(undefined, DecideApproval, { caller, id, verdict }),
  })
}
