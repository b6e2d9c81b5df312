import type { Message, RunAgentInput } from '@ag-ui/core'
import { type Context, DroverError, derivedId, type Part, type RunRequest } from '@drover/plugin'
import { promptOf, type Thread } from '@drover/plugin/http'

function partsOf(message: Message): Part[] {
  if (message.role !== 'user' || typeof message.content === 'string') {
    return typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : []
  }
  return message.content.map((part) => {
    if (part.type === 'text') return { type: 'text', text: part.text }
    if (part.type === 'image' && part.source.type === 'data')
      return { type: 'image', mediaType: part.source.mimeType, data: part.source.value } as Part
    throw new DroverError(
      'UNSUPPORTED_PARAMETER',
      'a message may hold only text, and images as data',
    )
  })
}

/**
 * Converts AG-UI's input to a run request. A client sends the whole thread each time. Only its last
 * user messages are new, unless this run is the thread's first.
 */
export async function runRequestOf(
  { sessions }: Context,
  { messages, context, runId }: RunAgentInput,
  agent: string,
  { id: session, session: known }: Thread,
): Promise<RunRequest> {
  const first = messages.findLastIndex(({ role }) => role !== 'user') + 1
  const id = derivedId(`ag-ui ${session} ${runId}`, session)
  const [opening] = known ? await sessions.read(known, { after: 1, until: 2 }) : []
  // A repeat of the thread's first run must produce the same request again.
  const isNew = !known || (opening?.type === 'inbox/added' && opening.data.run === id)
  const earlier = [
    ...(isNew
      ? messages.slice(0, first).map((message) => ({ role: message.role, parts: partsOf(message) }))
      : []),
    ...context.map(({ description, value }) => ({
      role: 'context',
      parts: [{ type: 'text' as const, text: `${description}: ${value}` }],
    })),
  ]
  if (first === messages.length)
    throw new DroverError(
      'INVALID_REQUEST',
      'messages: the last one must have the role "user", unless the run resumes an interrupt',
    )
  return { id, agent, session, content: promptOf(earlier, messages.slice(first).flatMap(partsOf)) }
}
