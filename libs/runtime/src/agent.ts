import { AgentConfig } from '@drover/contracts/agent'
import { DEFAULT_AGENT } from '@drover/contracts/ids'
import { childRows } from '@drover/kernel/load'
import type { RuntimeContext } from './context.ts'

export const inject = ['roster']
export const Config = AgentConfig

/** Each row of this plugin defines an agent. The row's id is the agent's name. */
export async function apply(ctx: RuntimeContext, config: AgentConfig): Promise<void> {
  const { row, roster } = ctx
  const plugins = await ctx.host.load(childRows(row, config.plugins))
  // A patch replaces a row's whole config, so this default cannot be in the bundle.
  const { extendable = row.id === DEFAULT_AGENT && { models: [] } } = config
  ctx.effect(() => roster.add({ ...config, extendable, name: row.id }, plugins))
}
