import { setTimeout as sleep } from 'node:timers/promises'
import type { Message, ResumeEntry, RunAgentInput } from '@ag-ui/core'
import type { Context } from '@deepseek-ai/cordis'
import type { Approval } from '@drover/contracts/approvals'
import { callKey } from '@drover/contracts/approvals'
import type { Part } from '@drover/contracts/content'
import { DroverError, hasCode, parseOrThrow } from '@drover/contracts/errors'
import { SeqText } from '@drover/contracts/http'
import { Id } from '@drover/contracts/ids'
import type { PendingQuestion } from '@drover/contracts/questions'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Caller } from '@drover/contracts/store'
import { promptOf, type Thread } from '@drover/plugin/http'
import { requireAgent } from '@drover/runtime/access'
import { derivedId } from '@drover/runtime/agents'
import { markOf } from '@drover/runtime/owned-ids'
import type { FastifyRequest } from 'fastify'
import { z } from 'zod'

export const inject = ['http', 'agents', 'sessions', 'roster', 'approvals', 'questions']

const POLL_MS = 1000

const Verdict = z.object({ approved: z.boolean(), reason: z.string().optional() })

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

/** AG-UI, where a thread is a session, and an approval or a question ends the run with an interrupt. */
export function apply({ http, agents, sessions, roster, approvals, questions }: Context): void {
  /** Returns the seq of the event that asked. */
  async function resolve(
    session: SessionInfo,
    { interruptId, status, payload }: ResumeEntry,
    request: FastifyRequest,
  ): Promise<number> {
    const [position, kind, delegated = ''] = interruptId.split(':')
    const seq = parseOrThrow(
      SeqText.refine(Boolean),
      position,
      'INVALID_REQUEST',
      'resume: interruptId',
    )
    const [event] = await sessions.read(session, { after: seq - 1, until: seq })
    const approval = kind
      ? kind === 'approval' && delegated
      : event?.type === 'approval/asked' && event.data.id
    const parked =
      event?.type === 'tool/parked' &&
      event.data.kind === 'question' &&
      callKey(session, event.data.callId)
    const question = kind ? kind === 'question' && delegated : parked
    const caller = http.authorize(request, 'approve', approval ? undefined : 'run')
    try {
      if (approval) {
        const { approved, reason } =
          status === 'cancelled'
            ? { approved: false }
            : parseOrThrow(Verdict, payload, 'INVALID_REQUEST', 'resume: payload')
        await approvals.decide(approval, { decision: approved ? 'allow' : 'deny', reason }, caller)
      } else if (question) {
        if (status === 'cancelled')
          await agents.resume(session.id, caller).cancel({ key: `ag-ui ${session.uid} ${seq}` })
        else await questions.answer(question, payload?.answers, caller)
      } else {
        throw new DroverError('NOT_FOUND', `the thread has no interrupt "${interruptId}"`)
      }
    } catch (error) {
      // Settled elsewhere meanwhile. The events that follow tell the client how.
      if (!hasCode(error, 'ALREADY_DECIDED') && !hasCode(error, 'CONFLICT')) throw error
    }
    return seq
  }

  /** A client sends the whole thread each time. The log has all but its last messages, unless the thread is new here. */
  async function start(
    { messages, context, runId }: RunAgentInput,
    agent: string,
    { id: session, session: known }: Thread,
    caller: Caller,
  ) {
    const first = messages.findLastIndex(({ role }) => role !== 'user') + 1
    const id = markOf(session) + derivedId(`ag-ui ${session} ${runId}`)
    const [opening] = known ? await sessions.read(known, { after: 1, until: 2 }) : []
    const isNew = !known || (opening?.type === 'inbox/added' && opening.data.run === id)
    const earlier = [
      ...(isNew
        ? messages
            .slice(0, first)
            .map((message) => ({ role: message.role, parts: partsOf(message) }))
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
    return agents.run(
      { id, agent, session, content: promptOf(earlier, messages.slice(first).flatMap(partsOf)) },
      { caller, wait: false },
    )
  }

  /** The next wait of one of the session's subagents. It polls, because that is in another log. */
  async function delegatedWait(
    caller: Caller,
    session: string,
    signal: AbortSignal,
  ): Promise<Approval | PendingQuestion> {
    for (;;) {
      await sleep(POLL_MS, undefined, { signal })
      const pages = await Promise.all(
        [approvals, questions].map((waits) =>
          waits.list({ caller, session }).catch(() => undefined),
        ),
      )
      const wait = pages
        .flatMap((page): (Approval | PendingQuestion)[] => page?.items ?? [])
        .find((item) => item.session !== session)
      if (wait) return wait
    }
  }

  const schema = {
    summary: 'Run a turn, in the AG-UI protocol',
    params: z.object({ agent: Id }),
    body: z.looseObject({}).describe("AG-UI's RunAgentInput"),
  }
  http.app.post('/v1/ag-ui/:agent', { schema }, async (request, reply) => {
    const [{ RunAgentInputSchema }, { Translator, delegatedInterrupt }] = await Promise.all([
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
        'tools cannot be honoured: an agent calls only the tools that its operator gave it',
      )
    const caller = request.caller
    const { agent } = request.params
    await requireAgent(roster, caller, agent)
    const thread = await http.findThread(caller, input.threadId)
    const { id } = thread

    let run: Awaited<ReturnType<typeof start>> | undefined
    let after = 0
    if (input.resume?.length) {
      const session = await sessions.get({ tenant: caller.tenant, id })
      for (const entry of input.resume)
        after = Math.max(after, await resolve(session, entry, request))
    } else {
      run = await start(input, agent, thread, caller)
      if (run.status !== 'finished') after = (run.seq ?? 1) - 1
    }

    const signal = http.signalOf(reply)
    const translator = new Translator(input)
    const frames = (events: Iterable<object>): string =>
      Array.from(events, (event) => `data: ${JSON.stringify(event)}\n\n`).join('')
    async function* stream(): AsyncGenerator<string> {
      yield frames([translator.start()])
      const over = new AbortController()
      const open = AbortSignal.any([signal, over.signal])
      const delegated = delegatedWait(caller, id, open)
        .catch(() => undefined)
        .finally(() => over.abort())
      try {
        const position = { session: id, run: run?.id, after, signal: open }
        for await (const item of http.followRun(reply, position)) {
          if ('seq' in item.item) after = item.item.seq
          yield frames(translator.translate(item))
          if (translator.done) return
        }
        const wait = await delegated
        if (wait) yield frames(translator.interrupt(delegatedInterrupt(after, wait)))
      } finally {
        over.abort()
        yield frames(
          translator.fail(
            'UNAVAILABLE',
            'the stream was cut. The turn goes on: send the same run again',
          ),
        )
      }
    }
    reply.raw.setHeader('drover-session', id)
    return http.sendEventStream(reply, stream())
  })
}
