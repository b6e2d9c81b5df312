import { AgentConfig } from '@drover/contracts/agent'
import { childRows } from '@drover/kernel/load'
import type { RuntimeContext } from './context.ts'

export const inject = ['roster']
export const Config = AgentConfig

/** Each row of this plugin defines an agent. The row's id is the agent's name. */
export async function apply(ctx: RuntimeContext, config: AgentConfig): Promise<void> {
  const { row, roster } = ctx
  const plugins = await ctx.host.load(childRows(row, config.plugins))
  ctx.effect(() => roster.add({ ...config, name: row.id }, plugins))
}
