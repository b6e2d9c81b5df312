/** Acts on the results, verdicts and answers in a request. */
import { APPROVAL } from '@drover/contracts/approvals'
import { CALL, CallResult } from '@drover/contracts/calls'
import { FindLastAnswer, LocateCalls, type OpenWait } from '@drover/contracts/chats'
import { hasCode, parseOrThrow } from '@drover/contracts/errors'
import { type Answers, QUESTION } from '@drover/contracts/questions'
import { refOf } from '@drover/contracts/sessions'
import { type Context, derivedId, textOf } from '@drover/plugin'
import { type ChatPosition, promptOf } from '@drover/plugin/http'
import { keysOf, runIdOf } from '../run-ids.ts'
import { type Exchange, RETRY_PROMPT, startRun } from './exchange.ts'
import { quotedContext } from './history.ts'

const BRIEFING = 'Go on. Any instructions above, and your present tools, replace the earlier ones.'

/** Someone else has answered meanwhile, or the call has ended. The log tells the client how. */
function ignoreIfSettled(error: unknown): void {
  if (!hasCode(error, 'ALREADY_DECIDED') && !hasCode(error, 'CONFLICT')) throw error
}

function answerCall({ calls }: Context, { caller }: Exchange, given: CallResult & { id: string }) {
  const { id, output = null, error } = given
  const result = parseOrThrow(CallResult, error ? { error } : { output }, 'INVALID_REQUEST', id)
  return calls.answer(id, result, caller)
}

/** Answers those of `waits` that the request has an answer for, and returns their ids. */
export async function answerWaits(
  ctx: Context,
  exchange: Exchange,
  session: string,
  waits: readonly OpenWait[],
): Promise<string[]> {
  const { http, approvals, questions, agents } = ctx
  const { request, reply } = exchange
  const answered: string[] = []
  for (const { id, kind } of waits) {
    const isFor = (given: object): boolean => 'id' in given && given.id === id
    const result = kind === CALL && request.messages.findLast(isFor)
    const verdict = kind === APPROVAL && request.verdicts?.find(isFor)
    const answer = kind === QUESTION && request.answers?.find(isFor)
    let given: Promise<unknown>
    if (result && result.role === 'tool') {
      given = answerCall(ctx, exchange, result)
    } else if (verdict) {
      const decision = verdict.approved ? 'allow' : 'deny'
      const approver = http.authorize(reply.request, 'approve')
      given = approvals.decide(id, { decision, reason: verdict.reason }, approver)
    } else if (answer) {
      const caller = http.authorize(reply.request, 'approve', 'run')
      given = answer.cancels
        ? agents.resume(session, caller).cancel({ key: `chat cancel ${id}` })
        : questions.answer(id, answer.answers as Answers, caller)
    } else continue
    await given.catch(ignoreIfSettled)
    answered.push(id)
  }
  return answered
}

/** Resumes the turn that made the calls `ids`. */
export async function resume(
  ctx: Context,
  exchange: Exchange,
  ids: string[],
): Promise<ChatPosition> {
  const { store, agents } = ctx
  const { request, caller, tools } = exchange
  const context = quotedContext(request)
  const { session, position, calls, waits, isBriefed, failedAt } = await store.ask(
    undefined,
    LocateCalls,
    {
      caller,
      ids,
      context: context.map(({ parts }) => textOf(parts)),
      tools: JSON.stringify(tools ?? []),
    },
  )
  if (failedAt) {
    const [name, keys] = [`retry at ${failedAt}`, keysOf(position.run)]
    const id = keys
      ? runIdOf(session.id, name, keys)
      : derivedId(`${session.uid} ${name}`, session.id)
    const content = promptOf(context, [RETRY_PROMPT])
    return startRun(ctx, exchange, { id, session: session.id, agent: undefined, content })
  }
  const briefs = request.tools !== undefined || context.length > 0
  if (briefs && !isBriefed && calls.some((id) => waits.some((wait) => wait.id === id))) {
    const content = promptOf(context, [{ type: 'text', text: BRIEFING }])
    const key = derivedId(JSON.stringify([session.uid, position.after, content, tools]))
    await agents.resume(session.id, caller).inject(content, { key, tools: tools ?? [] })
  }
  const answered = await answerWaits(ctx, exchange, session.id, waits)
  // A client with no thread may try another result for the same call. It must not get a reply that
  // was written for the first.
  if (request.thread === undefined)
    for (const message of request.messages)
      if (message.role === 'tool' && calls.includes(message.id) && !answered.includes(message.id))
        await answerCall(ctx, exchange, message).catch((error: unknown) => {
          if (!hasCode(error, 'NOT_FOUND')) throw error
        })
  const from = { session: refOf(session), after: position.after }
  return { ...position, live: await store.ask(session, FindLastAnswer, from) }
}
