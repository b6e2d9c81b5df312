/** Chooses the tools that a request lists, when it cannot list them all. */
import type { ToolSchema } from '@drover/contracts/llm'

const SEARCH: ToolSchema = {
  name: 'search_tools',
  description:
    'Finds tools that you have but that are not in your list. Returns the best matches, each with its input schema.',
  inputSchema: {
    type: 'object',
    properties: {
      query: { type: 'string', description: "A tool's name, or words for what it should do" },
      offset: { type: 'integer', description: 'How many matches to skip' },
    },
    required: ['query'],
  },
}

export const CALL: ToolSchema = {
  name: 'call_tool',
  description: `Calls a tool that ${SEARCH.name} has found.`,
  inputSchema: {
    type: 'object',
    properties: {
      name: { type: 'string', description: "The tool's name" },
      arguments: {
        type: 'object',
        additionalProperties: true,
        description: "Arguments that fit the tool's input schema",
      },
    },
    required: ['name', 'arguments'],
  },
}

const OWN = [SEARCH, CALL]

/** An agent's tool that has one of these two names is always deferred. */
export function isOwn(name: string): boolean {
  return OWN.some((tool) => tool.name === name)
}

/** How much of the system prompt the names of deferred tools may take. */
const MAX_NAMES_LENGTH = 8000

export interface Shortlist {
  tools: readonly ToolSchema[]
  deferredTools: readonly ToolSchema[]
  /** What the system prompt says about the deferred tools. */
  notice: string
}

/** The start that related tools share: `mcp__github__`, or else the name's first word. */
function familyOf({ name }: ToolSchema): string {
  return /^mcp__.+?__|^[A-Za-z][a-z]*/.exec(name)?.[0] ?? ''
}

function describe(deferred: readonly ToolSchema[]): string {
  const names = deferred.map(({ name }) => name).join(', ')
  if (names.length <= MAX_NAMES_LENGTH) return names
  return [...Map.groupBy(deferred, familyOf)]
    .map(([family, { length }]) => `${family}* (${length})`)
    .join(', ')
    .slice(0, MAX_NAMES_LENGTH)
}

/**
 * Lists `limit` tools at most, and defers the rest. The largest families are deferred first, so a
 * large MCP server does not push out `bash`. It depends only on its arguments, so every step and
 * every replica sends the same prefix.
 */
export function shortlist(all: readonly ToolSchema[], limit: number): Shortlist {
  const families = Map.groupBy(
    all.filter(({ name }) => !isOwn(name)),
    familyOf,
  )
  const smallestFirst = [...families.values()].sort((a, b) => a.length - b.length).flat()
  const listed = new Set(smallestFirst.slice(0, limit - OWN.length))
  const deferredTools = all.filter((tool) => !listed.has(tool))
  return {
    tools: [...all.filter((tool) => listed.has(tool)), ...OWN],
    deferredTools,
    notice: `You have ${deferredTools.length} more tools than your list shows. Look one up with ${SEARCH.name}, and then run it with ${CALL.name}. They are: ${describe(deferredTools)}`,
  }
}
