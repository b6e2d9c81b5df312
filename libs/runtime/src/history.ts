/** Loads the model's view of a session. It reads the live context only, never the whole log. */
import { FindCheckpoint } from '@drover/contracts/context'
import { DroverError } from '@drover/contracts/errors'
import type { ModelRequest } from '@drover/contracts/llm'
import { refOf, type SessionRef } from '@drover/contracts/sessions'
import type { StoreClient } from '@drover/plugin'
import { CONVERSATION_TYPES, Conversation } from '@drover/session/conversation'

/** `checkpoint` is the seq of the last `compaction/applied` up to `until`, or 0. */
export async function loadConversation(
  store: StoreClient,
  session: SessionRef,
  { checkpoint, until }: { checkpoint: number; until: number },
): Promise<Conversation> {
  const conversation = new Conversation()
  if (until === 0) return conversation
  const [last] =
    checkpoint > 0 ? await store.read(session, { after: checkpoint - 1, until: checkpoint }) : []
  const after =
    last?.type === 'compaction/applied' ? Math.min(last.data.keepFrom, checkpoint) - 1 : 0
  for await (const page of store.pages(session, { after, until, types: [...CONVERSATION_TYPES] })) {
    for (const event of page) conversation.apply(event)
  }
  return conversation
}

/**
 * Rebuilds the model request behind the `assistant/message`, `assistant/attempt` or
 * `compaction/summarising` at `seq`.
 */
export async function rebuildRequest(
  store: StoreClient,
  session: SessionRef,
  seq: number,
): Promise<ModelRequest> {
  const [event] = seq > 0 ? await store.read(session, { after: seq - 1, until: seq }) : []
  const isSummary = event?.type === 'compaction/summarising'
  if (isSummary || event?.type === 'assistant/message' || event?.type === 'assistant/attempt') {
    const until = isSummary ? seq : seq - 1
    const checkpoint = await store.ask(session, FindCheckpoint, { session: refOf(session), until })
    const conversation = await loadConversation(store, session, { checkpoint, until })
    const request = isSummary ? conversation.summaryRequest() : conversation.request()
    if (request) return request
  }
  throw new DroverError(
    'NOT_FOUND',
    `event ${seq} of session "${session.id}" is not an assistant/message, an assistant/attempt or a compaction/summarising`,
  )
}
