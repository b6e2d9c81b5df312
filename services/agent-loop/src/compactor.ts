import type { Compaction, SummaryOrder } from '@drover/contracts/compaction'
import type { ErrorInfo } from '@drover/contracts/errors'
import type { EventDraft } from '@drover/contracts/events'
import type { ModelReply } from '@drover/contracts/llm'
import type { HeldSession } from '@drover/plugin/factory'
import { type Conversation, compacted, digestMessage } from '@drover/session/conversation'
import { messageTokens } from '@drover/session/size'
import { checkpointOf, type LoopState } from '@drover/session/state'
import type { Draft } from './draft.ts'
import { CompactionCancelled, type TurnHooks } from './turn-hooks.ts'

/** The event for a compaction. One with no summary of its own carries the last one on, so that it stands alone. */
export function applied(
  state: LoopState,
  { entries, digest }: Conversation,
  compaction: Compaction,
): EventDraft {
  const { summary, task } = compaction.summary === undefined && digest ? digest : compaction
  const kept = compacted(entries, compaction)
  const messages = [
    ...(summary === undefined ? [] : [digestMessage({ summary, task })]),
    ...kept.map(({ message }) => message),
  ]
  const after = messages.reduce((sum, message) => sum + messageTokens(message), 0)
  const abridged = state.abridged || kept.some(({ loggedBytes }) => loggedBytes)
  return {
    type: 'compaction/applied',
    data: {
      ...compaction,
      // A reader starts here, so it must be a message's seq and never an older one than the last compaction named.
      keepFrom: kept[0]?.seq ?? state.head + 1,
      summary,
      task,
      tokens: { before: state.context.estimated, after },
      checkpoint: checkpointOf({ ...state, abridged }),
    },
  }
}

/** A summary that stops early would replace the history with a part of it, so it is a failure. */
function requireWhole(reply: ModelReply): ModelReply {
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
 * One run of `agent/compact`, and the means that its listeners work with. No tool is at work meanwhile, so only
 * inputs can arrive: none changes the conversation, and all but a cancel leave the result good.
 */
export class Compactor {
  readonly #session: HeldSession
  readonly #draft: Draft
  #conversation: Conversation | undefined
  #summaries = 0
  /** The work was called off, and whatever the listeners make of that is void. */
  #void = false

  constructor(session: HeldSession, draft: Draft) {
    this.#session = session
    this.#draft = draft
  }

  /** `kept`: nothing has changed. `moved`: decide again. An error ends the turn. */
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
    if (this.#void) return 'moved'
    if (verdict?.kind === 'compact') {
      const conversation = await this.#load().catch((error: unknown) =>
        this.#void ? undefined : Promise.reject(error),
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

  #callOff(): never {
    this.#void = true
    throw new CompactionCancelled()
  }

  /** Commits these over whatever input arrives. */
  async #commit(events: () => EventDraft[]): Promise<void> {
    do this.#draft.stage(events())
    while (!(await this.#draft.commit()) && this.#session.held)
  }

  /** What is staged may be decided otherwise after a conflict, so it must be in the log before anything rests on it. */
  async #load(): Promise<Conversation> {
    if (!this.#conversation && !(await this.#draft.commit())) this.#callOff()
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
    if (!mayStart()) this.#callOff()

    const { turn, turns } = draft.state
    const call = session.callModel({
      turn: turns,
      step: turn?.step?.number ?? 0,
      attempt: ++this.#summaries,
      purpose: 'summary',
    })
    const reply = requireWhole(await draft.follow(call, () => this.#isWanted()))
    const data = { turn: turn?.number, usage: reply.usage, error: reply.failure }
    await this.#commit(() => [{ type: 'compaction/summarised', data }])
    if (!this.#isWanted() || (reply.failure && session.draining)) this.#callOff()
    return reply
  }
}
