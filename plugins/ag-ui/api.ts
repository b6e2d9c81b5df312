import type { RunAgentInput } from '@ag-ui/core'
import { parseOrThrow } from '@drover/contracts/errors'
import { AgentRef } from '@drover/contracts/ids'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import { z } from 'zod'
import { chatRequestOf } from './request.ts'

export const inject = ['http', 'chats']

const INTERRUPTED = 'the stream was interrupted. The turn continues: send the same run again'

const frames = (events: Iterable<object>): string =>
  Array.from(events, (event) => `data: ${JSON.stringify(event)}\n\n`).join('')

/** Serves the AG-UI protocol. */
export function apply({ http, chats }: Context): void {
  const schema = {
    summary: 'Run a turn, in the AG-UI protocol',
    example: {
      threadId: 'chat-1',
      runId: 'run-1',
      messages: [{ id: 'm1', role: 'user', content: 'Hello' }],
    },
    params: z.object({ agent: AgentRef }),
    body: z.looseObject({}).describe("AG-UI's RunAgentInput"),
  }
  http.app.post('/v1/ag-ui/:agent', { schema }, async (request, reply) => {
    // Imported on first use, so that the service starts without the AG-UI library.
    const [{ RunAgentInputSchema }, { Translator }] = await Promise.all([
      import('@ag-ui/core/schemas'),
      import('./translate.ts'),
    ])
    const input = parseOrThrow(
      RunAgentInputSchema,
      request.body,
      'INVALID_REQUEST',
      'body',
    ) as RunAgentInput
    const reader = { tenant: request.caller.tenant, signal: http.signalOf(reply) }
    const asked = await chatRequestOf(input, request.params.agent, reader)
    const position = await chats.send(reply, asked)
    const translator = new Translator(input)
    async function* stream(): AsyncGenerator<string> {
      yield frames(translator.start())
      try {
        for await (const event of chats.follow(reply, position, asked.messages))
          yield frames(translator.translate(event))
      } finally {
        yield frames(translator.fail('UNAVAILABLE', INTERRUPTED))
      }
    }
    return http.sendEventStream(reply, stream())
  })
}
