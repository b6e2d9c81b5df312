import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import { AgentRef, Id } from '@drover/contracts/ids'
import {
  ChatCompletionRequest,
  OPENAI_ERRORS as config,
  ignoredOf,
} from '@drover/contracts/openai-api'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import type { FastifyReply, FastifyRequest } from 'fastify'
import { z } from 'zod'
import { Completion, failureOf, liveText } from './completion.ts'
import { chatRequestOf } from './request.ts'

export const inject = ['http', 'chats', 'roster']

/** Ignoring these would give the client another kind of answer than it asked for. */
function refuseUnsupported({ n, logprobs, audio, functions }: ChatCompletionRequest): void {
  const asked = {
    'n above 1': Number(n) > 1,
    logprobs,
    audio,
    'functions (use tools)': Array.isArray(functions) && functions.length > 0,
  }
  for (const [name, isAsked] of Object.entries(asked))
    if (isAsked) throw new DroverError('UNSUPPORTED_PARAMETER', `${name} is not supported`)
}

/** Serves OpenAI's Chat Completions API. A model is an agent, and a completion is a run. */
export function apply({ http, chats, roster }: Context): void {
  const { app } = http
  const model = ({ name }: { name: string }): object => ({
    id: name,
    object: 'model',
    created: 0,
    owned_by: 'drover',
  })

  app.get(
    '/v1/models',
    { config, schema: { summary: 'List the agents, as OpenAI models' } },
    async ({ identity }) => ({
      object: 'list',
      data: (await roster.available(identity)).map(model),
    }),
  )

  app.get(
    '/v1/models/:model',
    {
      config,
      schema: {
        summary: 'Get an agent, as an OpenAI model',
        params: z.object({ model: AgentRef }),
      },
    },
    async ({ identity, params }) => {
      await roster.require(params.model, identity)
      return model({ name: params.model })
    },
  )

  /** Acts on the request. Returns only what the reply needs, so that the body can be freed. */
  async function start(
    request: FastifyRequest<{ Body: ChatCompletionRequest }>,
    reply: FastifyReply,
  ) {
    const { body, caller, headers } = request
    refuseUnsupported(body)
    const thread = parseOrThrow(
      Id.optional(),
      headers['drover-session'],
      'INVALID_REQUEST',
      'Drover-Session',
    )
    const reader = { tenant: caller.tenant, signal: http.signalOf(reply) }
    const asked = await chatRequestOf(body, thread, reader)
    const position = await chats.send(reply, asked)
    const ignored = ignoredOf(body, ChatCompletionRequest.shape)
    if (ignored.length > 0) reply.raw.setHeader('drover-ignored', ignored.join(', '))
    request.dropBody?.()
    const isStructured = asked.outputSchema !== undefined
    return {
      position,
      completion: new Completion(body.model, position, isStructured),
      stream: body.stream,
      includeUsage: body.stream_options?.include_usage ?? false,
      isStructured,
    }
  }

  const schema = {
    summary: 'Run a turn, in the Chat Completions protocol',
    example: { model: 'default', messages: [{ role: 'user', content: 'Hello' }] },
    body: ChatCompletionRequest,
  }
  app.post('/v1/chat/completions', { config, schema }, async (request, reply) => {
    const { position, completion, stream, includeUsage, isStructured } = await start(request, reply)
    // OpenAI's clients retry with no idempotency key, which would start the accepted run again.
    reply.raw.setHeader('x-should-retry', 'false')
    if (!stream) {
      const stop = await chats.outcome(reply, position)
      const failure = failureOf(stop)
      return failure ? reply.code(502).send(failure) : completion.whole(stop)
    }
    async function* pieces() {
      // Structured output must be validated first, so it is sent in one piece.
      if (isStructured) yield await chats.outcome(reply, position)
      else yield* liveText(chats.follow(reply, position))
    }
    return http.sendEventStream(reply, completion.chunks(pieces(), includeUsage))
  })
}
