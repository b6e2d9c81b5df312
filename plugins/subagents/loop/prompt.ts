import type { ToolSchema } from '@drover/contracts/llm'
import type { SessionInfo } from '@drover/contracts/sessions'
import { SUBAGENT } from '@drover/contracts/subagents'
import type { Context } from '@drover/plugin'
import { mayDelegate, specialists } from '../delegation.ts'

export const inject = ['roster', 'catalog']

/**
 * Tells the model which agents it can delegate to, and hides from a subagent the tools that its
 * ancestors lack. The worker enforces those limits.
 */
export function apply(ctx: Context): void {
  const { roster, catalog } = ctx
  /** Caches the prompt text. A `SessionInfo` keeps its identity while this loop holds it. */
  const listings = new WeakMap<SessionInfo, string>()

  async function listing(session: SessionInfo): Promise<string> {
    const lines = (await specialists(roster, session)).map(
      ({ name, description }) => `- ${name}: ${description}`,
    )
    const text =
      lines.length > 0
        ? `Agents that you can name in a call of ${SUBAGENT}:\n${lines.sort().join('\n')}`
        : ''
    listings.set(session, text)
    return text
  }

  /**
   * The offered tools that every ancestor also has. Tools registered by one agent's own plugins are
   * not shared with other agents.
   */
  async function inheritable(
    session: SessionInfo,
    offered: readonly ToolSchema[],
  ): Promise<readonly ToolSchema[]> {
    const lineage = new Set(session.parent?.agents).add(session.agent)
    let tools = mayDelegate(session) ? offered : offered.filter(({ name }) => name !== SUBAGENT)
    for (const name of lineage.size > 1 ? lineage : []) {
      const { agent, scope, release } = await roster.engage(name, session)
      const seen = await catalog.toolsOf(agent, scope).finally(release)
      const shared = new Set(seen.flatMap((tool) => (tool.agent ? [] : tool.name)))
      tools = tools.filter((tool) => shared.has(tool.name))
    }
    return tools
  }

  ctx.on('agent/request', async ({ session, config }, next) => {
    if (session.parent) config.tools = await inheritable(session, config.tools)
    if (config.tools.some(({ name }) => name === SUBAGENT)) {
      const agents = listings.get(session) ?? (await listing(session))
      if (agents) config.system = `${config.system}\n\n${agents}`.trimStart()
    }
    return next()
  })
}
