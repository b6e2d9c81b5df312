/** Acts on a request that ends in a user's message. */
import { randomUUID } from 'node:crypto'
import { CALL } from '@drover/contracts/calls'
import { type Branch, FindBranch, LocateRun, MoveThread } from '@drover/contracts/chats'
import { refOf } from '@drover/contracts/sessions'
import { type Context, DroverError, derivedId, type SessionRef } from '@drover/plugin'
import { type ChatPosition, promptOf } from '@drover/plugin/http'
import { keysOf, runIdOf } from '../run-ids.ts'
import { type Exchange, locateRun, RETRY_PROMPT, startRun } from './exchange.ts'
import { follow } from './follow.ts'
import { History, quotedContext } from './history.ts'
import { answerWaits } from './resume.ts'

/** Only an edit needs `ctx.forks`, so a deployment without it can still serve chats. */
function fork(ctx: Context, source: SessionRef, at: number, key: string): Promise<SessionRef> {
  const forks = ctx.get('forks')
  if (!forks)
    throw new DroverError('CONFLICT', 'changing an earlier message needs forks, which are disabled')
  return forks.fork(source, { at, key: derivedId(`chat fork ${key}`, key) })
}

/** Ends a turn that the user has moved on from. The results that came with the message are kept. */
async function interrupt(ctx: Context, exchange: Exchange, { session, open }: Branch) {
  if (!open) return
  const { reply, caller } = exchange
  const answered = new Set(await answerWaits(ctx, exchange, session.id, open.waits))
  const position = await locateRun(ctx, caller, open.run)
  if (answered.size > 0)
    for await (const event of follow(ctx, reply, position))
      if (event.type === 'result' && answered.delete(event.id) && answered.size === 0) break
  await ctx.agents.resume(session.id, caller).cancel({ key: `chat cancel ${open.run}` })
  await ctx.http.waitForRun(reply, { status: 'accepted', id: open.run, session: session.id })
}

/** A conversation whose client sends all of it each time. */
async function askInThread(
  ctx: Context,
  exchange: Exchange,
  thread: string,
): Promise<ChatPosition> {
  const { store } = ctx
  const { request, reply, caller } = exchange
  const name = { tenant: caller.tenant, id: thread }
  const history = new History(request.messages)
  const context = quotedContext(request)
  const requestId = request.id ?? reply.request.idempotencyKey
  const named = requestId === undefined ? undefined : runIdOf(thread, requestId, history)
  let keys = history.earlierKeys
  const findBranch = () => store.ask(name, FindBranch, { caller, thread, keys })
  let branch = await findBranch()
  const repeat = branch && named && (await store.ask(name, LocateRun, { caller, run: named }))
  if (repeat) return repeat

  const openKey = keysOf(branch?.open?.run)?.key
  if (branch?.open && openKey === history.key) return locateRun(ctx, caller, branch.open.run)
  if (branch && openKey) {
    await interrupt(ctx, exchange, branch)
    branch = await findBranch()
  }
  const id = named ?? runIdOf(thread, `${branch?.session.uid} ${branch?.head}`, history)
  if (!branch)
    return startRun(ctx, exchange, {
      id,
      session: thread,
      content: history.promptFor(undefined, context),
    })

  const { newest, kept } = branch
  if (newest?.run && keysOf(newest.run)?.key === history.key) {
    if (newest.reason === 'completed' && (history.isAnswered || !request.regenerate))
      return locateRun(ctx, caller, newest.run)
    if (newest.reason === 'error' && newest.madeCalls) {
      const content = promptOf(context, [RETRY_PROMPT])
      return startRun(ctx, exchange, { id, session: branch.session.id, content })
    }
  }
  const keptKey = keysOf(kept?.run)?.key
  if (kept && keptKey && !history.agreesWith(keptKey, kept)) {
    keys = keys.filter((key) => key !== keptKey)
    branch = (await findBranch()) ?? branch
  }
  const has = keysOf(branch.kept?.run) ?? (branch.hasOthers ? 'all' : undefined)
  const content = history.promptFor(has, context)
  let session = refOf(branch.session)
  if (branch.forkAt) {
    session = await fork(ctx, session, branch.forkAt, id)
    await store.ask(session, MoveThread, { thread, session })
  }
  return startRun(ctx, exchange, { id, session: session.id, content })
}

/** A conversation whose client sends only what is new. */
async function askOnwards(ctx: Context, exchange: Exchange, thread: string): Promise<ChatPosition> {
  const { store } = ctx
  const { request, reply, caller } = exchange
  const { after, messages } = request
  const name = { tenant: caller.tenant, id: thread }
  const key = reply.request.idempotencyKey
  const [branch, repeat] = await Promise.all([
    store.ask(name, FindBranch, { caller, thread, after }),
    key && store.ask(name, LocateRun, { caller, run: derivedId(`run ${key}`, key) }),
  ])
  if (after && !branch)
    throw new DroverError('SESSION_NOT_FOUND', 'the session of the earlier response was deleted')
  // The results here answer the session's own calls, so its log will have them.
  const said = messages.filter(({ role }) => role !== 'tool')
  const content = new History(said).promptFor(undefined, quotedContext(request))
  let session = repeat ? repeat.session : (branch?.session.id ?? thread)
  if (!repeat && branch?.forkAt) {
    session = (await fork(ctx, branch.session, branch.forkAt, key ?? randomUUID())).id
  } else if (!repeat && branch?.open?.waits.some(({ kind }) => kind === CALL)) {
    await interrupt(ctx, exchange, branch)
  }
  return startRun(ctx, exchange, { session, content }, key)
}

export async function ask(ctx: Context, exchange: Exchange): Promise<ChatPosition> {
  const { request, reply, caller } = exchange
  const { after, messages, onlyNew } = request
  if (!messages.some(({ role }) => role === 'user'))
    throw new DroverError(
      'INVALID_REQUEST',
      "messages: they must have a user's message, or the result of a call",
    )
  if (after) return askOnwards(ctx, exchange, after.session)
  if (request.thread !== undefined) {
    const { id } = await ctx.http.findThread(caller, request.thread)
    return (onlyNew ? askOnwards : askInThread)(ctx, exchange, id)
  }
  const content = new History(messages).promptFor(undefined, quotedContext(request))
  return startRun(ctx, exchange, { content }, reply.request.idempotencyKey)
}
