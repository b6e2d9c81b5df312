import { ListParked } from '@drover/contracts/approvals'
import type { Context } from '@drover/plugin'
import { listParked } from './positions.ts'

export const inject = ['rpc', 'database', 'persistence']

/** Lists the parked calls of one kind, across sessions. */
export function apply(ctx: Context): void {
  ctx.rpc.serve(ListParked, ({ kind, query, ...reader }) =>
    listParked(ctx, reader, { ...query, kinds: [kind] }, (call) => call),
  )
}
