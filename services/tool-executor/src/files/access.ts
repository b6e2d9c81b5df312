import { DroverError } from '@drover/contracts/errors'
import type { SessionInfo } from '@drover/contracts/sessions'
import { subjects } from '@drover/contracts/subjects'
import {
  type Context,
  ToolError,
  type ToolInvocation,
  type WorkspaceAccess,
  type WorkspaceRef,
} from '@drover/plugin'
import { LRUCache } from 'lru-cache'
import { ChangeLock } from './change-lock.ts'
import { Setup } from './setup.ts'

/** A turn whose start snapshot this worker has made sure of. */
interface ChangingTurn {
  session: SessionInfo
  turn: number
  unsubscribe(): void
}

/**
 * Runs a workspace's setup before a tool uses it, and takes a snapshot before a tool changes it.
 */
class Access implements WorkspaceAccess {
  readonly #ctx: Pick<
    Context,
    'workspaces' | 'workspaceHistory' | 'roster' | 'sessions' | 'bus' | 'log'
  >
  readonly #lock: ChangeLock
  readonly #setup: Setup
  /** A cache. An eviction is harmless, since the next change marks the workspace again. */
  readonly #changing = new LRUCache<string, ChangingTurn>({
    max: 10_000,
    ttl: 3_600_000,
    ttlAutopurge: true,
    dispose: ({ unsubscribe }) => unsubscribe(),
  })
  readonly #sealing = new Set<Promise<void>>()

  constructor(ctx: Context) {
    const { workspaces, workspaceHistory, roster, sessions, bus, log } = ctx
    this.#ctx = { workspaces, workspaceHistory, roster, sessions, bus, log }
    this.#lock = new ChangeLock(workspaces)
    this.#setup = new Setup(ctx, this.#lock)
  }

  /**
   * Returns the workspace after its agent's `setup` has run. A subagent uses the setup of its root
   * ancestor.
   */
  async #prepare(call: ToolInvocation): Promise<WorkspaceRef> {
    const { session } = call
    const { workspaces, roster } = this.#ctx
    const workspace = workspaces.of(session)
    await this.#setup.ensure(
      workspace,
      call,
      roster.get(session.parent?.agents[0] ?? session.agent),
    )
    return workspace
  }

  async read<T>(call: ToolInvocation, task: (workspace: WorkspaceRef) => Promise<T>): Promise<T> {
    try {
      return await task(await this.#prepare(call))
    } catch (error) {
      throw error instanceof DroverError ? new ToolError(error.code, error.message) : error
    }
  }

  change<T>(call: ToolInvocation, task: (workspace: WorkspaceRef) => Promise<T>): Promise<T> {
    return this.read(call, async (workspace) => {
      if (call.sandbox.mode === 'read-only')
        throw new ToolError(
          'READ_ONLY',
          'The workspace is read-only for this agent, so nothing was changed.',
        )
      const run = async (): Promise<T> => {
        await this.#mark(call.session, call.turn, call.signal)
        return task(workspace)
      }
      // A session's own workspace needs no lock: a call that changes files runs alone, so never
      // beside the session's subagents.
      if (call.session.workspace.kind === 'own') return run()
      const notice = setTimeout(
        () => call.progress('[Waiting for another session to finish changing this workspace]\n'),
        2000,
      )
      return this.#lock
        .hold(workspace, call, () => {
          clearTimeout(notice)
          return run()
        })
        .finally(() => clearTimeout(notice))
    })
  }

  /**
   * Takes the remaining end-of-turn snapshots. The worker may stop before it receives `turn/end`,
   * as in `drover run`.
   */
  async drain(): Promise<void> {
    const { workspaceHistory } = this.#ctx
    const shared = [...this.#changing.values()].filter(
      ({ session }) => session.workspace.kind === 'host',
    )
    this.#changing.clear()
    for (const { session, turn } of shared) {
      const now = await workspaceHistory.positionOf(session)
      if (now.turn > turn || !now.open) this.#seal(session, turn)
    }
    await Promise.all(this.#sealing)
  }

  async #mark(session: SessionInfo, turn: number, signal: AbortSignal): Promise<void> {
    const { workspaceHistory, sessions, bus } = this.#ctx
    const key = `${session.uid} ${turn}`
    if (this.#changing.has(key)) return
    if (session.parent) {
      // A subagent's changes also belong to its parent's turn.
      const parent = await sessions.get({ tenant: session.tenant, id: session.parent.session })
      const position = await workspaceHistory.positionOf(parent)
      if (position.open) await this.#mark(parent, position.turn, signal)
    }
    await workspaceHistory.mark(session, { turn, open: true }, signal)
    const unsubscribe = bus.connection.subscribe(subjects.event(session, 'turn/end'), (message) => {
      if (message.json<{ data: { turn: number } }>().data.turn < turn) return
      this.#changing.delete(key)
      // A session's own workspace needs no snapshot now. Its next change takes one first.
      if (session.workspace.kind !== 'own') this.#seal(session, turn)
    })
    this.#changing.set(key, { session, turn, unsubscribe })
  }

  #seal(session: SessionInfo, turn: number): void {
    const sealing = this.#ctx.workspaceHistory
      .seal(session, turn)
      .catch((err: unknown) =>
        this.#ctx.log.warn(
          { err, session: session.id },
          'could not take a snapshot at the end of a turn',
        ),
      )
      .finally(() => this.#sealing.delete(sealing))
    this.#sealing.add(sealing)
  }
}

export const inject = [
  'workspaces',
  'workspaceHistory',
  'fs',
  'sandbox',
  'subprocess',
  'credentials',
  'roster',
  'sessions',
  'bus',
]

export function apply(ctx: Context): void {
  const access = new Access(ctx)
  ctx.provide('workspaceAccess', access)
  ctx.on('service/drain', () => access.drain())
}
