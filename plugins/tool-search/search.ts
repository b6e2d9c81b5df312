import type { ToolSchema } from '@drover/contracts/llm'

const PAGE = 5
/** Bounds the work of one search. */
const MAX_QUERY_LENGTH = 500
const MAX_TERMS = 32
/** A word in a tool's name counts this many times as much as one in its description. */
const NAME_WEIGHT = 3

/** Splits at punctuation and inside camelCase. A plural counts as its singular. */
function wordsOf(text: string): string[] {
  const spaced = text.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Script=Han})/gu, ' ').toLowerCase()
  const words = spaced.match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? []
  return words.map((word) => word.replace(/(?<=...)ies$/, 'y').replace(/(?<=..[^s])s$/, ''))
}

const indexes = new WeakMap<ToolSchema, Map<string, number>>()

/** The weight of each word that describes the tool. */
function indexOf(tool: ToolSchema): Map<string, number> {
  let weights = indexes.get(tool)
  if (!weights) {
    const fields = Object.keys(tool.inputSchema.properties ?? {}).join(' ')
    weights = new Map(wordsOf(`${tool.description} ${fields}`).map((word) => [word, 1]))
    for (const word of wordsOf(tool.name)) weights.set(word, NAME_WEIGHT)
    indexes.set(tool, weights)
  }
  return weights
}

/**
 * The tools that match, best first. A tool that the query names comes first. Then a word counts for
 * more the fewer tools have it. A query with no words matches every tool.
 */
export function rank(tools: readonly ToolSchema[], query: string): readonly ToolSchema[] {
  const text = query.slice(0, MAX_QUERY_LENGTH)
  const terms = [...new Set(wordsOf(text))].slice(0, MAX_TERMS)
  const names = new Set(text.match(/[\w-]+/g))
  if (terms.length + names.size === 0) return tools
  const scores = new Map<ToolSchema, number>()
  for (const term of terms) {
    const having = tools.filter((tool) => indexOf(tool).has(term))
    const rarity = Math.log(1 + tools.length / having.length)
    for (const tool of having)
      scores.set(tool, (scores.get(tool) ?? 0) + rarity * (indexOf(tool).get(term) ?? 0))
  }
  const named = tools.filter(({ name }) => names.has(name))
  const scored = [...scores].sort(([, a], [, b]) => b - a).map(([tool]) => tool)
  return [...new Set([...named, ...scored])]
}

/** One page of matches, as the model reads it. */
export function search(tools: readonly ToolSchema[], query: string, offset: number): string {
  const matches = rank(tools, query)
  const page = matches.slice(offset, offset + PAGE).map((tool) => JSON.stringify(tool))
  if (page.length === 0) return 'No tool matches. Try other words, or an empty query for them all.'
  const left = matches.length - offset - PAGE
  if (left > 0) page.push(`${left} more match. For the next ones, set offset to ${offset + PAGE}.`)
  return page.join('\n')
}
