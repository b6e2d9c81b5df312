import type { RunAgentInput } from '@ag-ui/core'
import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import { AgentRef } from '@drover/contracts/ids'
import type { Context, RunStatus } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import { z } from 'zod'
import { nextSubagentWait, resolveInterrupt, subagentInterrupt } from './interrupts.ts'
import { runRequestOf } from './request.ts'

export const inject = ['http', 'agents', 'sessions', 'roster', 'approvals', 'questions']

/** Serves the AG-UI protocol. Each of its threads is a session. */
export function apply(ctx: Context): void {
  const { http, agents, sessions, roster } = ctx
  const schema = {
    summary: 'Run a turn, in the AG-UI protocol',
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
    if (input.tools.length > 0)
      throw new DroverError(
        'UNSUPPORTED_PARAMETER',
        'tools are not supported: an agent calls only the tools that its operator gave it',
      )
    const { caller } = request
    const { agent } = request.params
    await roster.require(agent, caller)
    const thread = await http.findThread(caller, input.threadId)
    const { id } = thread

    let run: RunStatus | undefined
    let after = 0
    if (input.resume?.length) {
      const session = await sessions.get({ tenant: caller.tenant, id })
      for (const entry of input.resume)
        after = Math.max(after, await resolveInterrupt(ctx, session, entry, request))
    } else {
      run = await agents.run(await runRequestOf(ctx, input, agent, thread), { caller, wait: false })
      if (run.status !== 'finished') after = (run.seq ?? 1) - 1
    }

    const signal = http.signalOf(reply)
    const translator = new Translator(input)
    const frames = (events: Iterable<object>): string =>
      Array.from(events, (event) => `data: ${JSON.stringify(event)}\n\n`).join('')
    async function* stream(): AsyncGenerator<string> {
      yield frames([translator.start()])
      const ended = new AbortController()
      const untilEnded = AbortSignal.any([signal, ended.signal])
      const subagentWait = nextSubagentWait(ctx, caller, id, untilEnded)
        .catch(() => undefined)
        .finally(() => ended.abort())
      try {
        const position = { session: id, run: run?.id, after, signal: untilEnded }
        for await (const item of http.followRun(reply, position)) {
          if ('seq' in item.item) after = item.item.seq
          yield frames(translator.translate(item))
          if (translator.done) return
        }
        const wait = await subagentWait
        if (wait) yield frames(translator.interrupt(subagentInterrupt(after, wait)))
      } finally {
        ended.abort()
        yield frames(
          translator.fail(
            'UNAVAILABLE',
            'the stream was interrupted. The turn continues: send the same run again',
          ),
        )
      }
    }
    reply.raw.setHeader('drover-session', id)
    return http.sendEventStream(reply, stream())
  })
}
