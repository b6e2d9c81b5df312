import type { Context } from '@deepseek-ai/cordis'
import { AgentConfig } from '@drover/contracts/agent'
import { childRows } from '@drover/kernel/load'
import type {} from './roster.ts'

export const inject = ['roster']
export const Config = AgentConfig

/** A row of this plugin is an agent, named by the row's id. */
export async function apply(ctx: Context, config: AgentConfig): Promise<void> {
  const { row, roster } = ctx
  const plugins = await ctx.host.load(childRows(row, config.plugins))
  ctx.effect(() => roster.add({ ...config, name: row.id }, plugins))
}
