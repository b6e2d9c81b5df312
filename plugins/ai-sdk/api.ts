import { UiChatParams, UiChatRequest } from '@drover/contracts/ai-sdk'
import type { Context } from '@drover/plugin'
import type { ChatPosition } from '@drover/plugin/http'
import { readAttachment } from '@drover/workspace/attachments'
import type { FastifyReply } from 'fastify'
import { chatRequestOf, heldCalls, type ToolPart } from './request.ts'
import { type Chunk, Translator } from './translate.ts'

export const inject = ['http', 'chats', 'agents', 'roster']

const INTERRUPTED = {
  type: 'error',
  errorText: 'UNAVAILABLE: the stream was interrupted. The turn continues: resume the stream',
}

const frames = (chunks: Iterable<Chunk>): string =>
  Array.from(chunks, (chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('')

/** Serves the AI SDK's UI message stream. A chat is a thread, and each answer is a turn. */
export function apply({ http, chats, agents, roster }: Context): void {
  async function* answer(
    reply: FastifyReply,
    position: ChatPosition,
    held: readonly ToolPart[],
  ): AsyncGenerator<string> {
    // A replay has the same id as the first stream, so the client replaces its message.
    yield frames([{ type: 'start', messageId: position.resumed ? undefined : position.run }])
    const translator = new Translator(held)
    try {
      for await (const event of chats.follow(reply, position)) {
        const text = frames(translator.translate(event))
        if (event.type === 'pause' || event.type === 'end') return yield `${text}data: [DONE]\n\n`
        yield text
      }
    } catch {
      // The chunk below reports it. Without one, the client would take the answer as complete.
    }
    yield frames([INTERRUPTED])
  }

  function stream(reply: FastifyReply, position: ChatPosition, held: ToolPart[] = []) {
    reply.header('x-vercel-ai-ui-message-stream', 'v1')
    return http.sendEventStream(reply, answer(reply, position, held))
  }

  http.app.post(
    '/v1/ai-sdk/:agent',
    {
      schema: {
        summary: "Run a turn, as the AI SDK's UI message stream",
        example: {
          id: 'chat-1',
          messages: [{ role: 'user', parts: [{ type: 'text', text: 'Hello' }] }],
        },
        params: UiChatParams.pick({ agent: true }),
        body: UiChatRequest,
      },
    },
    async (request, reply) => {
      const reader = { tenant: request.caller.tenant, signal: http.signalOf(reply) }
      const position = await chats.send(
        reply,
        await chatRequestOf(request.params.agent, request.body, (file) =>
          readAttachment(file, reader),
        ),
      )
      const held = heldCalls(request.body)
      request.dropBody?.()
      return stream(reply, position, held)
    },
  )

  http.app.get(
    '/v1/ai-sdk/:agent/:chat/stream',
    { schema: { summary: "Replay a chat's latest answer, and follow it", params: UiChatParams } },
    async ({ caller, params }, reply) => {
      await roster.require(params.agent, caller)
      // An answer that has ended is replayed too, since it may have ended while the client was away.
      const latest = (await chats.find(caller, params.chat))?.latest
      return latest ? stream(reply, latest) : reply.code(204).send()
    },
  )

  http.app.post(
    '/v1/ai-sdk/:agent/:chat/stop',
    { schema: { summary: "Cancel a chat's open turn", params: UiChatParams } },
    async ({ caller, params }, reply) => {
      await roster.require(params.agent, caller)
      const chat = await chats.find(caller, params.chat)
      if (chat?.isOpen) await agents.resume(chat.session.id, caller).cancel()
      return reply.code(204).send()
    },
  )
}
