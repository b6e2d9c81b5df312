import type { CallerTool } from '@drover/contracts/calls'
import { LocateRun } from '@drover/contracts/chats'
import { type Caller, type Context, DroverError, type Part, type RunRequest } from '@drover/plugin'
import type { ChatPosition, ChatRequest } from '@drover/plugin/http'
import type { FastifyReply } from 'fastify'

/** A protocol's request, while it is being acted on. */
export interface Exchange {
  reply: FastifyReply
  caller: Caller
  request: ChatRequest
  /** The request's tools, validated. Undefined if it has none. */
  tools: CallerTool[] | undefined
}

/**
 * Follows a turn that failed after it had made calls. Answering the message anew would hide those
 * calls from the model, which would then make them again.
 */
export const RETRY_PROMPT: Part = {
  type: 'text',
  text: 'Your reply was cut off by an error. Go on from where you were, and do not repeat a call that has its result.',
}

export async function locateRun(
  { store }: Context,
  caller: Caller,
  run: string,
): Promise<ChatPosition> {
  const position = await store.ask(undefined, LocateRun, { caller, run })
  if (!position) throw new DroverError('RUN_NOT_FOUND', `there is no run "${run}"`)
  return position
}

/** Starts a run with the request's agent, tools and options. */
export async function startRun(
  ctx: Context,
  { reply, caller, request: { agent, metadata, outputSchema }, tools }: Exchange,
  run: RunRequest,
  key?: string,
): Promise<ChatPosition> {
  const status = await ctx.agents.run(
    { agent, metadata, outputSchema, tools, ...run },
    { caller, key, wait: false, signal: ctx.http.signalOf(reply) },
  )
  // A repeat may have paused since, and `live` must tell which of its pauses have been answered.
  if (key !== undefined || status.status !== 'accepted' || !status.seq)
    return locateRun(ctx, caller, status.id)
  return { session: status.session, run: status.id, after: status.seq - 1, live: 0 }
}
