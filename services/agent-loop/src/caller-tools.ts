import type { Agent } from '@drover/contracts/agent'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { CatalogTool } from '@drover/contracts/tools'
import type { TurnState } from '@drover/session/state'

/** The tools that the caller runs in a turn. One of the turn's replaces the session's of its name. */
export function callerToolsOf(
  session: SessionInfo,
  turn: TurnState,
  { pool }: Agent,
): CatalogTool[] | undefined {
  if (!session.tools?.length && !turn.tools?.length) return undefined
  const tools = [...(session.tools ?? []), ...(turn.tools ?? [])]
  return [...new Map(tools.map((tool) => [tool.name, tool])).values()].map(
    ({ name, description, inputSchema, timeoutMs }) => {
      const { $schema: _, ...schema } = inputSchema
      return {
        name,
        description,
        inputSchema: { type: 'object', ...schema },
        isConcurrencySafe: true,
        optIn: false,
        pool,
        caller: { inputSchema, timeoutMs, run: turn.runs[0]?.id },
      }
    },
  )
}
