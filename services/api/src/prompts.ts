import { type Content, InputContent, type Part } from '@drover/contracts/content'
import { parseOrThrow } from '@drover/contracts/errors'

export interface Said {
  role: string
  parts: Part[]
}

/**
 * The content of a run, for protocols whose callers send a whole conversation. A session's log holds only what
 * happened in it, so earlier messages go in as a quoted transcript before the newest.
 */
export function promptOf(earlier: readonly Said[], newest: readonly Part[]): Content {
  const text = (text: string): Part => ({ type: 'text', text })
  const quoted = earlier.flatMap(({ role, parts }) => [
    text(`<message role="${role}">\n`),
    ...parts,
    text('\n</message>\n'),
  ])
  const parts: Part[] = []
  for (const part of earlier.length > 0
    ? [text('<conversation>\n'), ...quoted, text('</conversation>\n\n'), ...newest]
    : newest) {
    const last = parts.at(-1)
    if (part.type === 'text' && last?.type === 'text')
      last.text += earlier.length > 0 ? part.text : `\n${part.text}`
    else parts.push({ ...part })
  }
  return parseOrThrow(
    InputContent,
    parts.length === 1 && parts[0]?.type === 'text' ? parts[0].text : parts,
    'INVALID_REQUEST',
    'messages',
  )
}
