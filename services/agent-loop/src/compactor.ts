import type { Compaction, SummaryOrder } from '@drover/contracts/compaction'
import type { ErrorInfo } from '@drover/contracts/errors'
import type { EventDraft } from '@drover/contracts/events'
import type { ModelReply } from '@drover/contracts/llm'
import type { HeldSession } from '@drover/plugin'
import { type Conversation, compacted, digestMessage } from '@drover/session/conversation'
import { messageTokens } from '@drover/session/size'
import { checkpointOf, type LoopState } from '@drover/session/state'
import { modelOf } from '@drover/session/usage'
import type { Draft } from './draft.ts'
import { CompactionCancelled, type TurnHooks } from './turn-hooks.ts'

/**
 * Builds the `compaction/applied` event. A compaction with no new summary repeats the previous one,
 * so that a reader needs no earlier compaction.
 */
export function applied(
  state: LoopState,
  { entries, digest }: Conversation,
  compaction: Compaction,
): EventDraft {
  const { summary, task, pinned } = compaction.summary === undefined && digest ? digest : compaction
  const kept = compacted(entries, compaction)
  const messages = [
    ...(summary === undefined ? [] : [digestMessage({ summary, task, pinned })]),
    ...kept.map(({ message }) => message),
  ]
  const after = messages.reduce((sum, message) => sum + messageTokens(message), 0)
  const abridged =
    state.abridged || pinned !== undefined || kept.some(({ loggedBytes }) => loggedBytes)
  return {
    type: 'compaction/applied',
    data: {
      ...compaction,
      // Readers start here. It must be a message's seq, and never before the previous `keepFrom`.
      keepFrom: kept[0]?.seq ?? state.head + 1,
      summary,
      task,
      pinned,
      tokens: { before: state.context.estimated, after },
      checkpoint: checkpointOf({ ...state, abridged }),
    },
  }
}

/** Marks an incomplete summary as failed, because using it would lose part of the history. */
function requireComplete(reply: ModelReply): ModelReply {
  if (reply.failure || reply.finish === 'stop') return reply
  const failure =
    reply.finish === 'content-filter'
      ? {
          code: 'CONTENT_FILTER',
          message: "the provider's content filter stopped the summary",
          retryable: false,
        }
      : {
          code: 'MAX_TOKENS',
          message: "the summary was cut off at the model's output limit",
          retryable: true,
        }
  return { ...reply, failure }
}

/**
 * Runs `agent/compact` once, and implements `conversation` and `summarise` for its listeners. No
 * tool is running meanwhile, so only callers can add events. Those do not change the conversation,
 * so the result stays valid unless one of them is a cancel.
 */
export class Compactor {
  readonly #session: HeldSession
  readonly #draft: Draft
  #conversation: Conversation | undefined
  #summaries = 0
  /** Set once `CompactionCancelled` has been thrown. The listeners' result is then ignored. */
  #isCancelled = false

  constructor(session: HeldSession, draft: Draft) {
    this.#session = session
    this.#draft = draft
  }

  /** Returns `kept` if nothing changed, `moved` to decide again, or an error that ends the turn. */
  async run(hooks: TurnHooks): Promise<'kept' | 'moved' | ErrorInfo> {
    const draft = this.#draft
    const { info: session, agent } = this.#session
    const { state } = draft
    const { header } = state
    const verdict =
      header &&
      (await hooks.compact({
        session,
        agent,
        state,
        header,
        conversation: () => this.#load(),
        summarise: (order, delayMs) => this.#summarise(order, delayMs),
      }))
    if (this.#isCancelled) return 'moved'
    if (verdict?.kind === 'compact') {
      const conversation = await this.#load().catch((error: unknown) =>
        this.#isCancelled ? undefined : Promise.reject(error),
      )
      if (conversation)
        await this.#commit(() =>
          this.#isWanted() ? [applied(draft.state, conversation, verdict.compaction)] : [],
        )
      return 'moved'
    }
    if (draft.state.cancel) return 'moved'
    const error = verdict?.kind === 'fail' ? verdict.error : undefined
    if (state.compact)
      draft.stage([
        {
          type: 'compaction/skipped',
          data: { reason: error?.message ?? 'there is nothing to compact' },
        },
      ])
    return (state.turn && error) || 'kept'
  }

  #isWanted(): boolean {
    const { turn, cancel, compact } = this.#draft.state
    return this.#session.held && !cancel && Boolean(turn || compact)
  }

  #cancel(): never {
    this.#isCancelled = true
    throw new CompactionCancelled()
  }

  /** Commits the events. After a write conflict, builds them anew and tries again. */
  async #commit(events: () => EventDraft[]): Promise<void> {
    do this.#draft.stage(events())
    while (!(await this.#draft.commit()) && this.#session.held)
  }

  /** Commits first, because staged events may change after a conflict, and the history with them. */
  async #load(): Promise<Conversation> {
    if (!this.#conversation && !(await this.#draft.commit())) this.#cancel()
    this.#conversation ??= await this.#session.conversation()
    return this.#conversation
  }

  async #summarise(order: SummaryOrder, delayMs = 0): Promise<ModelReply> {
    const session = this.#session
    const draft = this.#draft
    await this.#load()
    const mayStart = (): boolean => this.#isWanted() && !session.draining
    const { waitsFor } = session
    session.waitsFor = { kind: 'retry' }
    for (const due = Date.now() + delayMs; mayStart() && Date.now() < due; ) {
      if (await session.changed(due - Date.now())) await draft.refresh()
    }
    session.waitsFor = waitsFor
    await this.#commit(() => (mayStart() ? [{ type: 'compaction/summarising', data: order }] : []))
    if (!mayStart()) this.#cancel()

    const { turn, turns } = draft.state
    const call = session.callModel({
      turn: turns,
      step: turn?.step?.number ?? 0,
      attempt: ++this.#summaries,
      purpose: 'summary',
    })
    const reply = requireComplete(await draft.follow(call, () => this.#isWanted()))
    const data = {
      turn: turn?.number,
      model: modelOf(order.route),
      usage: reply.usage,
      error: reply.failure,
    }
    await this.#commit(() => [{ type: 'compaction/summarised', data }])
    if (!this.#isWanted() || (reply.failure && session.draining)) this.#cancel()
    return reply
  }
}
