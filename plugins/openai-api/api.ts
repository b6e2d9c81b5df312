import type { Context } from '@deepseek-ai/cordis'
import { callerOf, idempotencyKey } from '@drover/api/http'
import { problemOf, sendProblem } from '@drover/api/problems'
import { outcomeOf } from '@drover/api/run-outcome'
import { runItems } from '@drover/api/run-stream'
import { sendEventStream } from '@drover/api/sse'
import { sessionOfThread } from '@drover/api/threads'
import { parseOrThrow } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import { ChatCompletionRequest } from '@drover/contracts/openai'
import type { RunOutcome } from '@drover/contracts/runs'
import { agentFor, agentsFor, requireAgent } from '@drover/runtime/access'
import type { FastifyReply, FastifyRequest } from 'fastify'
import { z } from 'zod'
import { chunks, completion, contentOf, errorBody, failureOf, liveText } from './completion.ts'
import { runRequestOf } from './request.ts'

export const inject = ['http', 'store', 'agents', 'sessions', 'roster']

/** Still a problem, with the member that OpenAI's clients read the message from. */
function errorHandler(error: Error, _request: FastifyRequest, reply: FastifyReply): void {
  const problem = problemOf(error)
  if (problem.code === 'INTERNAL') throw error
  sendProblem(reply, { ...problem, ...errorBody(problem.code, problem.detail, problem.status) })
}

/** The Chat Completions protocol, where a model is an agent and a completion is a run. */
export function apply({ http: { app, signalOf }, store, agents, sessions, roster }: Context): void {
  const model = ({ name }: { name: string }): object => ({
    id: name,
    object: 'model',
    created: 0,
    owned_by: 'drover',
  })

  app.get(
    '/v1/models',
    { errorHandler, schema: { summary: 'List the agents, as OpenAI models' } },
    async ({ identity }) => ({
      object: 'list',
      data: agentsFor(roster, identity).map(model),
    }),
  )

  app.get(
    '/v1/models/:model',
    {
      errorHandler,
      schema: { summary: 'Get an agent, as an OpenAI model', params: z.object({ model: Id }) },
    },
    async ({ identity, params }) => model(agentFor(roster, identity, params.model)),
  )

  /** Starts the run, and returns only what its response needs of the body. */
  async function start(
    request: FastifyRequest<{ Body: z.infer<typeof ChatCompletionRequest> }>,
    signal: AbortSignal,
  ) {
    const { body } = request
    const caller = callerOf(request)
    await requireAgent(roster, caller, body.model)
    const thread = parseOrThrow(
      Id.optional(),
      request.headers['drover-session'],
      'INVALID_REQUEST',
      'Drover-Session',
    )
    const asked = runRequestOf(body, thread && (await sessionOfThread(sessions, caller, thread)))
    const run = await agents.run(asked, {
      caller,
      key: idempotencyKey(request),
      wait: false,
      signal,
    })
    request.dropBody?.()
    const { model, stream, stream_options } = body
    return {
      run,
      caller,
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
  app.post('/v1/chat/completions', { errorHandler, schema }, async (request, reply) => {
    const signal = signalOf(reply)
    const { run, caller, model, stream, includeUsage, isStructured } = await start(request, signal)
    // The run is accepted. OpenAI's clients retry by themselves with no key, which would start it a second time.
    for (const [name, value] of Object.entries({
      'x-should-retry': 'false',
      'drover-session': run.session,
    }))
      reply.raw.setHeader(name, value)
    const envelope = { id: run.id, created: Math.floor(Date.now() / 1000), model }
    const outcome = (): Promise<RunOutcome> => outcomeOf(store, run, caller, signal)

    if (!stream) {
      const ended = await outcome()
      const failure = failureOf(ended)
      return failure ? reply.code(502).send(failure) : completion(envelope, ended)
    }
    async function* pieces() {
      // Structured output counts only once it is validated, so it is sent whole.
      if (run.status !== 'finished' && !isStructured) {
        const options = { after: (run.seq ?? 1) - 1, deltas: true, signal, lease: reply.lease }
        return yield* liveText(runItems(agents.resume(run.session, caller).follow(options), run.id))
      }
      const ended = await outcome()
      yield* failureOf(ended) ? [ended] : [contentOf(ended), ended]
    }
    return sendEventStream(reply, chunks(envelope, pieces(), includeUsage), signal)
  })
}
