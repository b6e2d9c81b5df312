import { DroverError } from '@drover/contracts/errors'
import { z } from 'zod'

/** Environment variables, by name. */
export type Environment = Readonly<Record<string, string | undefined>>

type Path = readonly PropertyKey[]

/** Copies a config, applying `change` to each value that is not a list or a map. */
export function mapLeaves(
  value: unknown,
  change: (leaf: unknown, path: Path) => unknown,
  path: Path = [],
): unknown {
  if (Array.isArray(value))
    return value.map((item, index) => mapLeaves(item, change, [...path, index]))
  if (typeof value !== 'object' || value === null) return change(value, path)
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change, [...path, key])]),
  )
}

/**
 * Replaces each `${NAME}` with that variable. `$${NAME}` gives the literal text `${NAME}`. The
 * result is a string, unless the schema expects a number or a boolean there.
 */
export function interpolate(
  config: unknown,
  schema: z.ZodType | undefined,
  env: Environment,
  where: string,
): unknown {
  const filled = new Set<string>()
  const texts = mapLeaves(config, (leaf, path) => {
    if (typeof leaf !== 'string') return leaf
    return leaf.replace(/\$(\$?)\{(\w+)\}/g, (match, escaped: string, name: string) => {
      if (escaped) return match.slice(1)
      const text = env[name]
      if (typeof text !== 'string')
        throw new DroverError(
          'INVALID_CONFIG',
          `${where}: ${z.core.toDotPath(path)}: the variable ${name} is not set`,
        )
      filled.add(z.core.toDotPath(path))
      return text
    })
  })
  if (filled.size === 0) return texts
  const issues = schema?.safeParse(texts).error?.issues ?? []
  const mistyped = new Set(
    issues.flatMap(({ code, path }) => (code === 'invalid_type' ? [z.core.toDotPath(path)] : [])),
  )
  return mapLeaves(texts, (leaf, path) => {
    const field = z.core.toDotPath(path)
    const isLiteral =
      filled.has(field) &&
      mistyped.has(field) &&
      /^(true|false|-?(0|[1-9]\d*)(\.\d+)?)$/.test(String(leaf))
    return isLiteral ? JSON.parse(String(leaf)) : leaf
  })
}
