import { setTimeout as sleep } from 'node:timers/promises'
import { DroverError } from '@drover/contracts/errors'
import type { AgentChoice, SessionInfo } from '@drover/contracts/sessions'
import type { WorkspaceState } from '@drover/contracts/workspaces'
import type { Context } from '@drover/plugin'
import {
  noSuchSession,
  receipt,
  startWorkspace,
  stateOf,
  type Transaction,
} from '@drover/plugin/store'
import { v7 as timeOrderedId } from 'uuid'

/** How often to look for the commits of other replicas. */
const POLL_MS = 500
/** How often to ask whether live turns have left room. */
const YIELD_MS = 100

/** A session of a rerun, which starts with the first `at` events of `source`. */
interface NewPlayer {
  id: string
  source: SessionInfo
  at: number
  choice: AgentChoice
  rerun: SessionInfo['rerun']
  /** Finds its files, in the transaction that creates it. */
  files(tx: Transaction): Promise<WorkspaceState | undefined>
}

/** Creates the sessions that play a rerun's turns and commands, and waits for them. */
export class Players {
  readonly #ctx: Pick<Context, 'intake' | 'persistence' | 'journal' | 'turnCounts' | 'host'>
  /** Dispatches an event, named by a session's uid, when this replica sees that session go idle. */
  readonly #idle = new EventTarget()
  /** Sessions that have been given a place, and do not count as running yet. */
  #starting = 0

  constructor(ctx: Context) {
    const { intake, persistence, journal, turnCounts, host } = ctx
    this.#ctx = { intake, persistence, journal, turnCounts, host }
    ctx.on('store/committed', ({ after: { info, ledger } }) => {
      if (info.rerun && stateOf(ledger) === 'idle') this.#idle.dispatchEvent(new Event(info.uid))
    })
  }

  /** A repeat with the same id and `request` returns the first session. */
  async create(player: NewPlayer, request?: unknown): Promise<SessionInfo> {
    const { id, source, at, choice, rerun } = player
    const { tenant, owner, metadata, tools } = source
    const [uid, workspace] = [timeOrderedId(), { kind: 'own' as const }]
    async function beforeCommit(tx: Transaction): Promise<void> {
      const state = await player.files(tx)
      if (state) await startWorkspace(tx, { tenant, uid, workspace }, { ...state, prepared: true })
    }
    const { session } = await this.#ctx.intake.submit({
      caller: { tenant },
      id,
      create: {
        when: 'must',
        uid,
        origin: { ...choice, owner, metadata, tools, workspace, rerun },
        history: { source, at, beforeCommit },
      },
      events: [],
      receipts: [receipt(`rerun ${id}`, [request])],
    })
    return session
  }

  /** Waits until live turns have left room. Then it calls `start`, which sets one session running. */
  async whenSpare<Result>(
    tenant: string,
    start: () => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    while (this.#ctx.turnCounts.spare(tenant) <= this.#starting) {
      this.#refuseIfStopping()
      await sleep(YIELD_MS, undefined, { signal })
    }
    this.#starting++
    return start().finally(() => this.#starting--)
  }

  /** Resolves once the session is idle. Throws if it is erased, or if this replica is stopping. */
  async untilIdle(session: SessionInfo): Promise<void> {
    const { persistence } = this.#ctx
    for (;;) {
      this.#refuseIfStopping()
      const woken = new AbortController()
      const { signal } = woken
      this.#idle.addEventListener(session.uid, () => woken.abort(), { signal })
      try {
        const record = await persistence.load(session.uid)
        if (!record) throw noSuchSession(session)
        if (stateOf(record.ledger) === 'idle') return
        await sleep(POLL_MS, undefined, { signal }).catch(() => {})
      } finally {
        woken.abort()
      }
    }
  }

  async cancel({ uid }: Pick<SessionInfo, 'uid'>): Promise<void> {
    const events = [{ type: 'cancel/requested' as const, data: {} }]
    await this.#ctx.journal.write(uid, { operation: { kind: 'input', events, admitted: true } })
  }

  #refuseIfStopping(): void {
    if (this.#ctx.host.stopping.aborted)
      throw new DroverError('UNAVAILABLE', 'the store is stopping')
  }
}
