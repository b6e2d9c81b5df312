import { type Content, InputContent, type Part } from '@drover/contracts/content'
import { parseOrThrow } from '@drover/contracts/errors'

/** A message that a client sends as the history of a conversation. */
export interface EarlierMessage {
  role: string
  parts: Part[]
}

/**
 * Builds a run's `content` for a protocol whose clients send the whole conversation. A session's
 * log holds only what happened in that session, so the earlier messages are quoted as a transcript
 * before the newest one. Throws `INVALID_REQUEST` if the result is not valid input.
 */
export function promptOf(earlier: readonly EarlierMessage[], newest: readonly Part[]): Content {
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
