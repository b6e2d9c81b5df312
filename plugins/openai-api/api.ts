import { parseOrThrow } from '@drover/contracts/errors'
import type { Problem } from '@drover/contracts/http'
import { AgentRef, Id } from '@drover/contracts/ids'
import { ChatCompletionRequest } from '@drover/contracts/openai-api'
import type { Context } from '@drover/plugin'
import type { FinishedRun } from '@drover/plugin/http'
import type { FastifyRequest } from 'fastify'
import { z } from 'zod'
import { chunks, completion, contentOf, errorBody, failureOf, liveText } from './completion.ts'
import { runRequestOf } from './request.ts'

export const inject = ['http', 'agents', 'roster']

/** OpenAI's clients read an error's message from its `error` field. */
const config = {
  extendProblem: ({ code, detail, status }: Problem) => errorBody(code, detail, status),
}

/** Serves OpenAI's Chat Completions API. A model is an agent, and a completion is a run. */
export function apply({ http, agents, roster }: Context): void {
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

  /**
   * Starts the run. Returns only the fields that the reply needs, so that the body can be freed.
   */
  async function start(
    request: FastifyRequest<{ Body: z.infer<typeof ChatCompletionRequest> }>,
    signal: AbortSignal,
  ) {
    const { body, caller } = request
    await roster.require(body.model, caller)
    const thread = parseOrThrow(
      Id.optional(),
      request.headers['drover-session'],
      'INVALID_REQUEST',
      'Drover-Session',
    )
    const asked = runRequestOf(body, thread && (await http.findThread(caller, thread)).id)
    const run = await agents.run(asked, {
      caller,
      key: request.idempotencyKey,
      wait: false,
      signal,
    })
    request.dropBody?.()
    const { model, stream, stream_options } = body
    return {
      run,
      model,
      stream,
      includeUsage: stream_options?.include_usage ?? false,
      isStructured: !!asked.outputSchema,
    }
  }

  const schema = {
    summary: 'Run a turn, in the Chat Completions protocol',
    body: ChatCompletionRequest,
  }
  app.post('/v1/chat/completions', { config, schema }, async (request, reply) => {
    const { run, model, stream, includeUsage, isStructured } = await start(
      request,
      http.signalOf(reply),
    )
    // OpenAI's clients retry with no idempotency key, which would start the accepted run again.
    for (const [name, value] of Object.entries({
      'x-should-retry': 'false',
      'drover-session': run.session,
    }))
      reply.raw.setHeader(name, value)
    const envelope = { id: run.id, created: Math.floor(Date.now() / 1000), model }

    if (!stream) {
      const ended = (await http.waitForRun(reply, run)) as FinishedRun
      const failure = failureOf(ended)
      return failure ? reply.code(502).send(failure) : completion(envelope, ended)
    }
    async function* pieces() {
      // Structured output must be validated first, so it is sent in one piece.
      if (run.status !== 'finished' && !isStructured) {
        const position = { session: run.session, run: run.id, after: (run.seq ?? 1) - 1 }
        return yield* liveText(http.followRun(reply, position))
      }
      const ended = (await http.waitForRun(reply, run)) as FinishedRun
      yield* failureOf(ended) ? [ended] : [contentOf(ended), ended]
    }
    return http.sendEventStream(reply, chunks(envelope, pieces(), includeUsage))
  })
}
