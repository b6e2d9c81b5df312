/** Splits code into coloured spans. It is heavy, so `useSpans` loads it on first use. */
import { createLowlight } from 'lowlight'
import { grammarOf } from './grammars.ts'

/** A run of text, with the class that colours it. */
export interface Span {
  text: string
  className?: string
}

const lowlight = createLowlight()

type Node = ReturnType<typeof lowlight.highlight>['children'][number]

/** Returns each line's spans. */
export type Highlighter = (text: string) => Span[][]

/** Fetches what highlights a language. Undefined if the language is not known. */
export async function highlighterOf(language: string): Promise<Highlighter | undefined> {
  const grammar = await grammarOf(language)
  if (!grammar) return undefined
  const name = language.toLowerCase()
  if (!lowlight.registered(name)) lowlight.register(name, grammar)
  return (text) => highlight(text, name)
}

function highlight(text: string, language: string): Span[][] {
  const lines: Span[][] = [[]]
  function visit(node: Node, className?: string): void {
    if (node.type === 'element') {
      const [own] = node.properties.className as string[]
      for (const child of node.children) visit(child, own)
    } else if (node.type === 'text') {
      for (const [index, piece] of node.value.split('\n').entries()) {
        if (index > 0) lines.push([])
        if (piece) lines.at(-1)?.push({ text: piece, className })
      }
    }
  }
  for (const node of lowlight.highlight(language, text).children) visit(node)
  return lines
}
