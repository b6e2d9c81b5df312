import type { Context } from '@deepseek-ai/cordis'
import type { Bus } from '@drover/bus/bus'
import type { OpenCall } from '@drover/bus/calls'
import type { Agent } from '@drover/contracts/agent'
import { hasCode, messageOf } from '@drover/contracts/errors'
import { type EventDraft, type SessionEvent, stamp } from '@drover/contracts/events'
import type { ModelReply } from '@drover/contracts/llm'
import { refOf, type SessionInfo } from '@drover/contracts/sessions'
import { Decide, type Release } from '@drover/contracts/store'
import { type Address, queues } from '@drover/contracts/subjects'
import type { CatalogTool } from '@drover/contracts/tools'
import { CallModel, type ModelCall, type Wake } from '@drover/contracts/work'
import type { Scope } from '@drover/kernel/scope'
import type { HeldSession, ModelAttempt } from '@drover/plugin/factory'
import { loadConversation } from '@drover/plugin/history'
import type { StoreClient } from '@drover/plugin/store'
import { CONVERSATION_TYPES, type Conversation } from '@drover/session/conversation'
import { NO_USAGE } from '@drover/session/usage'

export interface HoldServices {
  bus: Bus
  store: StoreClient
  catalog: Context['catalog']
}

/** One session in this loop's hands: what it has seen of the log, and its lines to the store and a gateway. */
export class Hold implements HeldSession {
  readonly info: SessionInfo
  readonly agent: Agent
  readonly scope: Scope | undefined
  held = true
  draining = false
  /** Called when the store has answered a commit, and so knows who has the session. */
  onAnswer: (() => void) | undefined
  readonly #services: HoldServices
  #checkpoint: number
  /** The last seq that the driver has seen, and the last that is known to exist. */
  #head: number
  #known = 0
  #arrived: SessionEvent[] = []
  #rouse: ((changed: boolean) => void) | undefined
  /** The gateway that has the history up to `after`, and what it has not been sent yet. */
  #gateway: Address | undefined
  #unsent: { after: number; events: SessionEvent[] }
  #call: OpenCall<unknown> | undefined

  constructor(wake: Wake, { agent, scope }: { agent: Agent; scope?: Scope }, services: HoldServices) {
    this.info = wake.session
    this.agent = agent
    this.scope = scope
    this.#services = services
    this.#checkpoint = wake.checkpoint
    this.#head = Math.max(0, wake.checkpoint - 1)
    this.#unsent = { after: this.#head, events: [] }
    this.receive(wake)
  }

  get hasNews(): boolean {
    return this.#known > this.#head
  }

  receive({ head, events }: Pick<Wake, 'head' | 'events'>): void {
    this.#known = Math.max(this.#known, head)
    if (!this.hasNews) return
    this.#arrived = this.#arrived.concat(events)
    this.#rouse?.(true)
  }

  drain(): void {
    this.draining = true
    this.#rouse?.(true)
  }

  abortModelCall(): void {
    this.#call?.abort()
  }

  async take(): Promise<SessionEvent[]> {
    const news: SessionEvent[] = []
    for (const event of this.#arrived.splice(0)) if (event.seq === this.#head + news.length + 1) news.push(event)
    const [after, until] = [this.#head + news.length, this.#known]
    const all = after < until ? news.concat(await this.#services.store.read(this.info, { after })) : news
    // A log that ends before a seq that it was known to have has been deleted.
    if (this.#head + all.length < until) [this.held, this.#known] = [false, 0]
    const starts = this.#head + 1 === this.#checkpoint
    this.#advance(all)
    return starts && all[0]?.type === 'compaction/applied' ? [...(await this.#pendingAt(all[0])), ...all] : all
  }

  conversation(): Promise<Conversation> {
    return loadConversation(this.#services.store, this.info, { checkpoint: this.#checkpoint, until: this.#head })
  }

  changed(ms?: number): Promise<boolean> {
    if (this.hasNews) return Promise.resolve(true)
    return new Promise((resolve) => {
      const timer = ms === undefined ? undefined : setTimeout(resolve, ms, false)
      this.#rouse = (changed) => {
        clearTimeout(timer)
        resolve(changed)
      }
    })
  }

  async commit(events: readonly EventDraft[], release?: Release): Promise<string | undefined> {
    if (this.hasNews) return undefined
    const result = await this.#services.store.ask(this.info, Decide, {
      session: refOf(this.info),
      basedOn: this.#head,
      events: events as EventDraft[],
      release,
    })
    this.onAnswer?.()
    if (result.status === 'conflict') this.receive({ head: result.head, events: result.missed })
    if (result.status === 'superseded' || (result.status === 'committed' && release)) this.held = false
    if (result.status !== 'committed') return undefined
    if (!release) this.#advance(stamp(events, this.info.id, this.#head, result.time))
    return result.time
  }

  callModel(attempt: Parameters<HeldSession['callModel']>[0]): ModelAttempt {
    const { bus } = this.#services
    const params: ModelCall = { session: this.info, at: this.#head, checkpoint: this.#checkpoint, ...this.#unsent, ...attempt }
    this.#unsent = { after: this.#head, events: [] }
    const direct = bus.roster('llm-gateway').has(this.#gateway) ? this.#gateway : undefined
    const call = direct
      ? bus.call(direct, CallModel, params)
      : bus.callQueued(queues.model(bus.lane), CallModel, params, () => ({ ...params, after: params.at, events: [] }))
    this.#call = call
    const reply = call.result.then(
      (answer) => {
        this.#gateway = answer.gateway
        return answer.reply
      },
      (error: unknown): ModelReply => {
        this.#gateway = undefined
        const lost = hasCode(error, 'UNAVAILABLE')
        return {
          text: '',
          toolCalls: [],
          usage: NO_USAGE,
          failure: { code: lost ? 'INTERRUPTED' : 'INTERNAL', message: messageOf(error), retryable: lost },
        }
      },
    )
    return { reply, abort: call.abort }
  }

  tools(): Promise<readonly CatalogTool[]> {
    return this.#services.catalog.toolsOf(this.agent, this.scope)
  }

  /** A checkpoint names the messages that were waiting, and does not copy them. */
  async #pendingAt({ data }: SessionEvent<'compaction/applied'>): Promise<SessionEvent[]> {
    const { inbox } = data.checkpoint
    const [first] = inbox
    if (!first) return []
    return this.#services.store.read(this.info, { after: first - 1, until: inbox.at(-1), types: ['inbox/added'] })
  }

  #advance(events: readonly SessionEvent[]): void {
    for (const event of events) {
      this.#head = event.seq
      if (event.type === 'compaction/applied') this.#checkpoint = event.seq
      if (CONVERSATION_TYPES.includes(event.type)) this.#unsent.events.push(event)
    }
  }
}
