/** Splits code into coloured spans. It is heavy, so `useSpans` loads it on first use. */
import { common, createLowlight } from 'lowlight'

/** A run of text, with the class that colours it. */
export interface Span {
  text: string
  className?: string
}

const lowlight = createLowlight(common)

type Node = ReturnType<typeof lowlight.highlight>['children'][number]

/** Returns each line's spans, or undefined if the language is not known. */
export function highlight(text: string, language: string): Span[][] | undefined {
  if (!lowlight.registered(language)) return undefined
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
