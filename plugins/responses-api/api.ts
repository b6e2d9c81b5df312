import { OPENAI_ERRORS as config, errorBody, ignoredOf } from '@drover/contracts/openai-api'
import { ResponseParams, ResponseQuery, ResponseRequest } from '@drover/contracts/responses-api'
import { agentNameOf } from '@drover/contracts/sessions'
import { GetRun } from '@drover/contracts/store'
import { type Context, DroverError } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import { readAttachment } from '@drover/workspace/attachments'
import type { FastifyReply, FastifyRequest } from 'fastify'
import { positionOf } from './ids.ts'
import { chatRequestOf, ignoredTools } from './request.ts'
import { type Envelope, responseOf, wholeResponse } from './response.ts'
import { type StreamEvent, Translator } from './translate.ts'

export const inject = ['http', 'chats', 'agents', 'sessions', 'store']

/** Serves OpenAI's Responses API. A model is an agent, and a response is a turn up to a pause. */
export function apply({ http, chats, agents, sessions, store }: Context): void {
  async function* events(
    reply: FastifyReply,
    envelope: Envelope,
    isStructured: boolean,
    from = envelope.position,
  ) {
    let count = 0
    const frames = (events: Iterable<StreamEvent>): string =>
      Array.from(events, (event) => {
        const data = JSON.stringify({ ...event, sequence_number: count++ })
        return `event: ${event.type}\ndata: ${data}\n\n`
      }).join('')

    const translator = new Translator(envelope, isStructured)
    yield frames(translator.start())
    try {
      for await (const event of chats.follow(reply, from)) {
        yield frames(translator.translate(event))
        if (event.type === 'pause' || event.type === 'end') return
      }
    } catch {
      // The event below reports it. Without one, a client would take the response as complete.
    }
    const code = 'UNAVAILABLE'
    const message = 'the stream was interrupted. The response continues: fetch it by its id'
    yield frames([{ type: 'error', code, message, param: null, ...errorBody(code, message, 503) }])
  }

  /** Returns only what the reply needs, so that the body can be freed. */
  async function start(request: FastifyRequest<{ Body: ResponseRequest }>, reply: FastifyReply) {
    const { body, caller } = request
    const reader = { tenant: caller.tenant, signal: http.signalOf(reply) }
    const asked = await chatRequestOf(body, (file) => readAttachment(file, reader))
    const envelope: Envelope = {
      position: await chats.send(reply, asked),
      model: body.model,
      createdAt: Date.now(),
      metadata: asked.metadata,
      background: body.background ?? false,
      previous: body.previous_response_id ?? null,
    }
    // OpenAI's clients retry with no idempotency key, which would start the accepted run again.
    reply.header('x-should-retry', 'false')
    const ignored = [...ignoredOf(body, ResponseRequest.shape), ...ignoredTools(body)]
    if (ignored.length > 0) reply.header('drover-ignored', ignored.join(', '))
    request.dropBody?.()
    return { envelope, stream: body.stream, isStructured: !!asked.outputSchema }
  }

  http.app.post(
    '/v1/responses',
    {
      config,
      schema: {
        summary: 'Run a turn, in the Responses protocol',
        example: { model: 'default', input: 'Hello' },
        body: ResponseRequest,
      },
    },
    async (request, reply) => {
      const { envelope, stream, isStructured } = await start(request, reply)
      if (stream) return http.sendEventStream(reply, events(reply, envelope, isStructured))
      if (envelope.background) return responseOf(envelope)
      const stop = await chats.outcome(reply, envelope.position)
      const response = wholeResponse(envelope, stop, stop.text)
      const { error } = response
      return error ? reply.code(502).send(errorBody(error.code, error.message, 502)) : response
    },
  )

  /** Rebuilds what `start` knew from the response's first event. */
  async function find({ caller, params }: FastifyRequest<{ Params: { id: string } }>) {
    const position = positionOf(params.id)
    const session = await sessions.get({ tenant: caller.tenant, id: position.session }, caller)
    const [first] = await sessions.read(session, {
      after: position.after,
      until: position.after + 1,
    })
    if (!first) throw new DroverError('NOT_FOUND', 'there is no such response')
    const message = first.type === 'inbox/added' ? first.data : undefined
    const envelope: Envelope = {
      position,
      model: agentNameOf(session),
      createdAt: Date.parse(first.time),
      metadata: message?.metadata,
    }
    return { envelope, isStructured: !!message?.outputSchema }
  }

  async function snapshot(reply: FastifyReply, envelope: Envelope) {
    const { stop, text } = await chats.read(reply, envelope.position)
    return stop ? wholeResponse(envelope, stop, text) : responseOf(envelope)
  }

  http.app.get(
    '/v1/responses/:id',
    {
      config,
      schema: { summary: 'Get a response', params: ResponseParams, querystring: ResponseQuery },
    },
    async (request, reply) => {
      const { envelope, isStructured } = await find(request)
      if (!request.query.stream) return snapshot(reply, envelope)
      const { position } = await chats.read(reply, envelope.position)
      return http.sendEventStream(reply, events(reply, envelope, isStructured, position))
    },
  )

  http.app.post(
    '/v1/responses/:id/cancel',
    { config, schema: { summary: "Cancel a response's turn", params: ResponseParams } },
    async (request, reply) => {
      const { caller } = request
      const { envelope } = await find(request)
      const { session, run: id } = envelope.position
      const { tenant } = caller
      const run = id && (await store.ask(undefined, GetRun, { tenant, id, wait: false }))
      // The session may have moved on to another turn, which must not be cancelled.
      if (run && run.status !== 'finished') {
        await agents.resume(session, caller).cancel({ key: `responses cancel ${id}` })
        await http.waitForRun(reply, run)
      }
      return snapshot(reply, envelope)
    },
  )
}
