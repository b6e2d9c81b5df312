/** Reads one response's part of a turn. */
import { GetRun } from '@drover/contracts/store'
import { type Caller, type Context, DroverError } from '@drover/plugin'
import type {
  ChatEvent,
  ChatMessage,
  ChatPause,
  ChatPosition,
  ChatSnapshot,
  ChatStop,
} from '@drover/plugin/http'
import type { FastifyReply } from 'fastify'
import { Progress } from './progress.ts'

/** How often a response checks for an approval or a question that its own events do not show. */
const POLL_MS = 1000

/** After one of these events, a turn that had paused is at work again. */
const ENDS_PAUSE = ['approval/decided', 'tool/answered', 'tool/result', 'cancel/requested']

type Waits = Pick<ChatPause, 'approvals' | 'questions'>

const isEmpty = ({ approvals, questions }: Waits): boolean =>
  approvals.length + questions.length === 0

/** Polls until a session or one of its subagents waits for a person, and then aborts `signal`. */
class Watch {
  found: Waits | undefined
  readonly #ended = new AbortController()
  readonly #timer: NodeJS.Timeout
  readonly #request: AbortSignal
  readonly #end = (): void => this.#ended.abort()

  constructor(request: AbortSignal, poll: () => Promise<Waits | undefined>) {
    this.#request = request
    if (request.aborted) this.#end()
    request.addEventListener('abort', this.#end)
    this.#timer = setInterval(async () => {
      const waits = await poll().catch(() => undefined)
      if (!waits || isEmpty(waits)) return
      this.found = waits
      this.#end()
    }, POLL_MS)
  }

  get signal(): AbortSignal {
    return this.#ended.signal
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer)
    this.#request.removeEventListener('abort', this.#end)
  }
}

async function waitsIn(ctx: Context, caller: Caller, session: string): Promise<Waits> {
  const [approvals, questions] = await Promise.all([
    ctx.approvals.list({ caller, session }),
    ctx.questions.list({ caller, session }),
  ])
  return { approvals: approvals.items, questions: questions.items }
}

export async function* follow(
  ctx: Context,
  reply: FastifyReply,
  position: ChatPosition,
  known?: readonly ChatMessage[],
): AsyncGenerator<ChatEvent> {
  const { http, sessions } = ctx
  const { caller } = reply.request
  const { session, run, after, resumed } = position
  const info = await sessions.get({ tenant: caller.tenant, id: session }, caller)
  const progress = new Progress(info, position, known)
  using watch = new Watch(http.signalOf(reply), async () =>
    progress.mayWaitElsewhere ? waitsIn(ctx, caller, session) : undefined,
  )
  const from = { session: info, run: resumed ? undefined : run, after, signal: watch.signal }
  for await (const item of http.followRun(reply, from)) {
    for (const event of progress.apply(item)) {
      yield event
      if (event.type === 'pause' || event.type === 'end') return
    }
  }
  if (watch.found) yield { ...progress.pause(), ...watch.found }
}

export async function read(
  ctx: Context,
  reply: FastifyReply,
  position: ChatPosition,
): Promise<ChatSnapshot> {
  const { caller } = reply.request
  const { session, run, after, resumed } = position
  const info = await ctx.sessions.get({ tenant: caller.tenant, id: session }, caller)
  const progress = new Progress(info, position)
  const now = { text: '', position: { ...position } }
  let pause: ChatPause | undefined
  const from = { session: info, run: resumed ? undefined : run, after, wait: false }
  for await (const { item, growth } of ctx.http.followRun(reply, from)) {
    if ('seq' in item && ENDS_PAUSE.includes(item.type)) {
      pause = undefined
      now.position.live = Math.max(position.live, item.seq)
    }
    for (const event of progress.apply({ item, growth })) {
      if (event.type === 'reply') now.text = event.text
      if (event.type === 'pause' && event.calls.length === 0) pause = event
      else if (event.type === 'pause' || event.type === 'end') return { ...now, stop: event }
    }
  }
  if (pause || !progress.mayWaitElsewhere) return { ...now, stop: pause }
  const waits = await waitsIn(ctx, caller, session)
  return { ...now, stop: isEmpty(waits) ? undefined : { ...progress.pause(), ...waits } }
}

/** The run's status once it has finished or has calls. Undefined if it waits for a person. */
async function waitInStore(ctx: Context, reply: FastifyReply, session: string, id: string) {
  const { caller } = reply.request
  const { tenant } = caller
  using watch = new Watch(ctx.http.signalOf(reply), () => waitsIn(ctx, caller, session))
  return await ctx.store
    .ask({ tenant, id: session }, GetRun, { tenant, id, wait: true }, watch.signal)
    .catch((error: unknown) => (watch.found ? undefined : Promise.reject(error)))
}

export async function outcome(
  ctx: Context,
  reply: FastifyReply,
  position: ChatPosition,
): Promise<ChatStop & { text: string }> {
  const { session, run, resumed } = position
  // Most runs never pause, and the store can report their end without sending every event.
  const status = run && !resumed ? await waitInStore(ctx, reply, session, run) : undefined
  if (status?.status === 'finished') {
    const { reason, usage, output, error, text } = status
    return { type: 'end', reason, usage, output, error, text }
  }
  let text = ''
  for await (const event of follow(ctx, reply, position)) {
    if (event.type === 'reply') text = event.text
    if (event.type === 'pause' || event.type === 'end') return { ...event, text }
  }
  throw new DroverError('UNAVAILABLE', 'the wait for the turn was ended. The turn goes on')
}
