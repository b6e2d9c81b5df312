import type { Approval } from '@drover/contracts/approvals'
import type { CallerTool, CallResult, PendingCall } from '@drover/contracts/calls'
import type { ChatPosition } from '@drover/contracts/chats'
import type { Content, JsonObject, Metadata, Part } from '@drover/contracts/content'
import type { Usage } from '@drover/contracts/llm'
import type { PendingQuestion } from '@drover/contracts/questions'
import type { RunOutcome } from '@drover/contracts/runs'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Caller } from '@drover/contracts/store'
import type { Growth } from '@drover/session/live-reply'
import type { FastifyReply } from 'fastify'
import type { z } from 'zod'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** What every chat protocol needs. Available in `api`. */
    chats: Chats
  }
}

export type { ChatPosition }

/**
 * Serves a chat protocol from sessions. A protocol translates its request into a `ChatRequest`, and
 * `ChatEvent`s into its response. One response covers a turn until it ends or pauses for the client.
 * Calls, approvals and questions all go by the call's globally unique id.
 *
 * @example
 * const position = await chats.send(reply, { agent, thread, messages })
 * for await (const event of chats.follow(reply, position, messages)) yield translate(event)
 */
export interface Chats {
  /**
   * Acts on a request as its caller, and returns where its response starts. A request that ends in
   * a user's message starts a run. One that ends in results, or has `verdicts` or `answers`, resumes
   * the turn that made those calls. It sets the response's header `Drover-Session`.
   */
  send(reply: FastifyReply, request: ChatRequest): Promise<ChatPosition>
  /**
   * Yields a response's events. The last is `pause` or `end`, unless the request was aborted. Calls
   * and results that are in `known` are left out. Following the same position again replays it.
   */
  follow(
    reply: FastifyReply,
    position: ChatPosition,
    known?: readonly ChatMessage[],
  ): AsyncGenerator<ChatEvent>
  /**
   * For a response that does not stream: waits for the end of what `send` has just started. `text`
   * is the model's last reply. It costs less than `follow`.
   */
  outcome(reply: FastifyReply, position: ChatPosition): Promise<ChatStop & { text: string }>
  /**
   * A response as it is now, without waiting. It goes on past an approval or a question that has
   * been answered since.
   */
  read(reply: FastifyReply, position: ChatPosition): Promise<ChatSnapshot>
  /** A thread's current session, and its latest run from the start. Undefined if it has none. */
  find(
    caller: Caller,
    thread: string,
  ): Promise<{ session: SessionInfo; latest?: ChatPosition; isOpen: boolean } | undefined>
}

/** One message of the conversation as the client has it. */
export type ChatMessage =
  | { role: 'system' | 'user'; parts: Part[] }
  | { role: 'assistant'; parts: Part[]; calls?: ChatCall[] }
  /** The result of the call `id`, whoever ran it. */
  | ({ role: 'tool'; id: string } & CallResult)

/** A tool call. `arguments` is JSON text. In a call that the agent runs, it may be invalid. */
export interface ChatCall {
  id: string
  name: string
  arguments: string
}

/** A protocol's request. */
export interface ChatRequest {
  agent: string
  /** The client's id for the conversation. Without this or `after`, a run gets a new session. */
  thread?: string
  /** Goes on after the turn of an earlier response: in a fork, if its session has moved on since. */
  after?: ChatPosition
  /**
   * With `thread`, the whole conversation. It is matched to the session, so the model sees what the
   * user sees. After an edit, the thread goes on in a fork. A new message cancels the open turn.
   */
  messages: readonly ChatMessage[]
  /** Set this if `messages` holds only what is new in the thread. It is implied by `after`. */
  onlyNew?: boolean
  /** Names the request, so that a repeat gets the same run. The default is the `Idempotency-Key`. */
  id?: string
  /** If these messages have had their answer, answers them anew. By default it is replayed. */
  regenerate?: boolean
  /** Instructions for this turn. If they or `tools` change in mid-turn, the next step has that. */
  context?: readonly { role: string; text: string }[]
  /** A request that gives neither this nor `context` leaves the turn's as they are. */
  tools?: readonly z.input<typeof CallerTool>[]
  /** Decisions on approvals. They need the scope `approve`. Repeated ones are ignored. */
  verdicts?: readonly { id: string; approved: boolean; reason?: string }[]
  /** Answers to `ask_user_question`. `cancels` ends the turn instead. */
  answers?: readonly { id: string; answers?: unknown; cancels?: boolean }[]
  metadata?: Metadata
  outputSchema?: JsonObject
}

/** One thing that happens in a response. */
export type ChatEvent =
  /** More of the model's reply. */
  | ({ type: 'growth' } & Growth)
  /** The model's reply is complete. Its calls follow. */
  | { type: 'reply'; text: string; seq: number }
  /** A call that the caller runs comes only once policy has cleared it, with the cleared arguments. */
  | ({ type: 'call'; by: 'agent' | 'caller' } & ChatCall)
  /** If policy refused a call of the caller's, its result comes with no `call` before it. */
  | {
      type: 'result'
      by: 'agent' | 'caller'
      id: string
      content: Content
      isError: boolean
      code?: string
    }
  | ChatStop

/** How a response ends. `usage` covers this response alone. */
export type ChatStop =
  ChatPause | ({ type: 'end' } & Pick<RunOutcome, 'reason' | 'usage' | 'output' | 'error'>)

/** How far a response has come. */
export interface ChatSnapshot {
  /** The model's last complete reply. */
  text: string
  /** Undefined while the turn is working. */
  stop?: ChatStop
  /** Follow this to replay the response, past the pauses that have been answered. */
  position: ChatPosition
}

/**
 * The turn can go no further without these. An approval or a question may be a subagent's, or
 * belong to a turn that this one is queued behind.
 */
export interface ChatPause {
  type: 'pause'
  calls: PendingCall[]
  approvals: Approval[]
  questions: PendingQuestion[]
  usage: Usage
}

/** For a protocol that cannot show them: says which approvals and questions wait, and what to do. */
export function noticeOf({ approvals, questions }: ChatPause, { run }: ChatPosition): string {
  return [
    ...approvals.map(
      ({ id, name }) =>
        `An approval is pending: the agent wants to call ${name}. To decide it, send {"decision":"allow"} or {"decision":"deny"} to POST /v1/approvals/${id}`,
    ),
    ...questions.map(
      ({ id, questions }) =>
        `A question is pending: ${questions.map(({ question }) => question).join(' ')} To answer it, send {"answers":[...]} to POST /v1/questions/${id}`,
    ),
    `The turn then goes on${run ? `, and GET /v1/runs/${run} gives its answer` : ''}.`,
  ].join('\n\n')
}
