/** The parts of a request's header. Those that come from its tools are computed once for a catalog. */
import type { RequestHeader, ToolSchema } from '@drover/contracts/llm'
import type { CatalogTool } from '@drover/contracts/tools'
import type { CallConfig } from '@drover/plugin'
import type { LoopState } from '@drover/session/state'

const NONE: readonly ToolSchema[] = []

function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>()
  return (key) => known.get(key) ?? (known.set(key, compute(key)).get(key) as Value)
}

export const schemasOf = memoize((tools: readonly CatalogTool[]): readonly ToolSchema[] =>
  Object.freeze(
    tools.map(({ name, description, inputSchema }) =>
      Object.freeze({ name, description, inputSchema }),
    ),
  ),
)
const jsonOf = memoize((value: object) => JSON.stringify(value))

const instructionsOf = memoize(
  (tools: readonly CatalogTool[]) =>
    new Map(
      tools.flatMap(({ name, instructions }) => (instructions ? [[name, instructions]] : [])),
    ),
)

/** Adds the instructions of the request's tools to its system prompt. */
export function withInstructions(config: CallConfig, catalog: readonly CatalogTool[]): CallConfig {
  const byTool = instructionsOf(catalog)
  if (byTool.size === 0) return config
  const texts = new Set(config.tools.map(({ name }) => byTool.get(name)))
  return { ...config, system: [config.system, ...texts].filter(Boolean).join('\n\n') }
}

/**
 * The agent's settings that the open turn made its first request with. They are in the log, so a
 * loop with newer rows keeps them too. Undefined before that request.
 */
export function basisOfTurn({ turn, header }: LoopState): RequestHeader['basis'] {
  const step = turn?.step
  return step && (step.number > 1 || step.failures.length > 0) ? header?.basis : undefined
}

export function isSameHeader(a: RequestHeader | undefined, b: RequestHeader): boolean {
  return (
    a?.system === b.system &&
    jsonOf(a.route) === jsonOf(b.route) &&
    jsonOf(a.tools) === jsonOf(b.tools) &&
    jsonOf(a.deferredTools ?? NONE) === jsonOf(b.deferredTools ?? NONE) &&
    jsonOf(a.params) === JSON.stringify(b.params) &&
    jsonOf(a.basis ?? NONE) === jsonOf(b.basis ?? NONE)
  )
}
