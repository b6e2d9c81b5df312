import { type OutputPolicy, type ToolInvocation, textOf } from '@drover/plugin'
import type { RuntimeContext } from '@drover/runtime/context'
import { engageLineage, Policy, withheld } from './policy.ts'

export const inject = ['roster', 'tools']

/** Provides `ctx.outputPolicy`. An agent's plugins end with each call, so it mounts them again. */
export function apply(ctx: RuntimeContext): void {
  const { roster, tools, host } = ctx

  async function under<T>(
    { session }: ToolInvocation,
    task: (policy: Policy) => T | Promise<T>,
  ): Promise<T> {
    using lineage = await engageLineage(roster, session)
    return await task(new Policy(host.hooks, tools.registry, lineage.all))
  }

  const outputPolicy: OutputPolicy = {
    mayRedact: (call) => under(call, (policy) => policy.mayRedact).catch(() => true),
    review: (call, content) =>
      under(call, (policy) => policy.review({ call, result: { isError: false, content } })).then(
        (result) => textOf(result.content),
        (error: unknown) => withheld(error, call, host.log).message,
      ),
  }
  ctx.provide('outputPolicy', outputPolicy)
}
