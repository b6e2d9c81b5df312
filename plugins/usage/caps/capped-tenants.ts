import { announceCapTo, ListCappedTenants } from '@drover/contracts/caps'
import { type Context, runPeriodically } from '@drover/plugin'

/** A replica that misses the announcement of a tenant's first cap learns of it within this time. */
const REFRESH_MS = 10_000

/**
 * Returns a test of whether a tenant may have a cap. It reads only memory, so the turns of other
 * tenants pay nothing. Until the first list has come, every tenant may have one.
 */
export function trackCappedTenants(ctx: Context): (tenant: string) => boolean {
  let tenants: Set<string> | undefined
  /** A list that was being read during an announcement may lack its tenant. */
  let announced: string[] = []

  ctx.rpc.serve(announceCapTo(ctx.host.service), ({ tenant }) => {
    tenants?.add(tenant)
    announced.push(tenant)
  })
  runPeriodically(ctx, REFRESH_MS, 'listing the tenants that have caps', async () => {
    announced = []
    const listed = await ctx.rpc.call(ListCappedTenants, {}, { signal: ctx.host.stopping })
    tenants = new Set([...listed, ...announced])
  })
  return (tenant) => tenants?.has(tenant) ?? true
}
