import { DroverError } from '@drover/contracts/errors'
import { refOf, type SessionInfo } from '@drover/contracts/sessions'
import {
  CommitFiles,
  DropDraft,
  OpenToRead,
  type WorkspaceState,
} from '@drover/contracts/workspaces'
import {
  type Context,
  FairSemaphore,
  type KeptWorkspace,
  runPeriodically,
  ToolError,
  type ToolInvocation,
  type WorkspaceAccess,
  type WorkspaceRef,
} from '@drover/plugin'
import { BuiltInFileSystem } from '@drover/workspace/local-fs'
import { isPreparing } from '@drover/workspace/preparing'
import type {} from '@drover/workspace/shared-objects'
import { Snapshotter } from '@drover/workspace/snapshotter'
import { SizeLimit, sizeOf } from '@drover/workspace/workspaces'
import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import type { WorkerFiles } from '../call-files.ts'
import { type RunningCall, runningOf } from '../running-call.ts'
import type { Lease } from './cache.ts'
import type { Change, Opened } from './change.ts'
import { Copies } from './copies.ts'
import { CopyChange, wiped } from './copy-change.ts'
import { DirectChange } from './direct-change.ts'
import { isDiskFull } from './quota.ts'
import { type AgentWithSetup, Setup } from './setup.ts'
import { diskFull } from './size.ts'
import { becomeWriter } from './writer.ts'

const SWEEP_MS = 3000
const ABANDONED_MS = 60_000

export const Config = z.strictObject({
  cacheLimit: SizeLimit(1_000_000, 20_480).describe(
    "The size of this worker's cache of workspaces, their HOME folders included. Workspaces that are in use stay in it",
  ),
})

/** What one call has opened. It stays open until the call's result is committed. */
interface Use {
  /** A call's tasks may run at once, but open the workspace in turn. */
  opening: FairSemaphore
  reading?: { workspace: WorkspaceRef; lease?: Lease }
  change?: Change
}

/** Opens workspaces for calls, and runs an agent's `setup` in each before its first use. */
class Access implements WorkspaceAccess, WorkerFiles {
  readonly copies: Copies
  readonly snapshotter: Snapshotter
  readonly #ctx: Pick<Context, 'workspaces' | 'objects' | 'fs' | 'roster' | 'store'>
  readonly #setup: Setup
  readonly #isBuiltIn: boolean
  readonly #uses = new WeakMap<RunningCall, Use>()
  /** The turns whose starting snapshot this worker has committed. Forgetting one is harmless. */
  readonly #recordedTurns = new LRUCache<string, true>({ max: 10_000 })

  constructor(ctx: Context, config: z.infer<typeof Config>) {
    const { workspaces, objects, fs, roster, store } = ctx
    this.#ctx = { workspaces, objects, fs, roster, store }
    this.copies = new Copies(ctx, sizeOf(config.cacheLimit))
    this.snapshotter = new Snapshotter(ctx)
    this.#setup = new Setup(ctx)
    this.#isBuiltIn = fs instanceof BuiltInFileSystem
  }

  get isMisplaced(): boolean {
    return this.#ctx.objects.mismatch !== undefined
  }

  rollsBack({ workspace }: SessionInfo): boolean {
    return this.#isBuiltIn && workspace.kind !== 'host'
  }

  read<T>(call: ToolInvocation, task: (workspace: WorkspaceRef) => Promise<T>): Promise<T> {
    return this.#asTool(call, async (use) => {
      const { workspace, lease } = await use.opening.run('', async () => {
        if (use.change) return { workspace: use.change.workspace }
        use.reading ??= await this.#openToRead(call)
        return use.reading
      })
      return Promise.try(task, workspace).finally(() => {
        if (!lease || lease.copy.isIntact) return
        runningOf(call).giveUp()
        throw wiped()
      })
    })
  }

  change<T>(
    call: ToolInvocation,
    task: (workspace: WorkspaceRef) => Promise<T>,
    changed?: (result: T) => readonly string[],
  ): Promise<T> {
    return this.#asTool(call, async (use) => {
      if (call.sandbox.mode === 'read-only')
        throw new ToolError(
          'READ_ONLY',
          'The workspace is read-only for this agent, so nothing was changed.',
        )
      const change = await use.opening.run('', async () => {
        use.change ??= await this.#openToChange(call)
        runningOf(call).files = use.change
        return use.change
      })
      call.signal.throwIfAborted()
      return change.run(call, () => task(change.workspace), changed)
    })
  }

  async keep(call: ToolInvocation, id: string): Promise<KeptWorkspace> {
    const { change, reading } = this.#uses.get(runningOf(call)) ?? {}
    if (change instanceof CopyChange) return this.copies.keep(call, change.copy, id)
    if (change) return this.copies.pin(call, change.workspace, id)
    if (!reading) throw new Error('call `keep` inside a task of `workspaceAccess`')
    return this.copies.pin(call, reading.workspace, id, reading.lease?.copy)
  }

  async #asTool<T>(call: ToolInvocation, task: (use: Use) => Promise<T>): Promise<T> {
    const running = runningOf(call)
    if (running.hasEnded) throw new Error('the call has ended, and its workspace is closed')
    const use = this.#uses.get(running) ?? { opening: new FairSemaphore(1) }
    this.#uses.set(running, use)
    try {
      if (this.rollsBack(call.session)) await this.#ctx.objects.verified(call.signal)
      return await task(use)
    } catch (error) {
      // The call began before this worker found out. Another worker can run it.
      if (this.isMisplaced && running.onLoss === 'retry') running.giveUp()
      if (error instanceof DroverError) throw new ToolError(error.code, error.message)
      throw isDiskFull(error) ? diskFull() : error
    }
  }

  async #openToRead(call: ToolInvocation): Promise<NonNullable<Use['reading']>> {
    const { workspaces, store } = this.#ctx
    const { session, tenant, signal } = call
    const running = runningOf(call)
    const workspace = workspaces.of(session)
    if (workspace.host) return { workspace }
    const name = { tenant, key: workspace.key, pool: running.pool }
    let state: WorkspaceState | undefined = await store.ask(session, OpenToRead, name, signal)
    if (this.#setupOf(session, state) || (!this.#isBuiltIn && isPreparing(workspace))) {
      const change = await this.#openToChange(call)
      change.release()
      await store.ask(session, DropDraft, { tenant, draft: change.draft.draft })
      state = change.draft
    }
    if (!this.#isBuiltIn) return { workspace }
    const lease = await this.copies.read(call, state)
    running.onEnd(lease.release)
    return { workspace: lease.copy.workspace, lease }
  }

  async #openToChange(call: ToolInvocation): Promise<Change> {
    const { store } = this.#ctx
    const { session, tenant } = call
    const running = runningOf(call)
    const rollsBack = this.rollsBack(session)
    const opened = await becomeWriter(store, call, rollsBack)
    const agent = this.#setupOf(session, opened.draft)
    const change = rollsBack
      ? await this.copies.change(call, opened, agent !== undefined)
      : this.#directChange(call, opened)
    running.onEnd(() => change.release())
    if (session.workspace.kind === 'host') return change
    try {
      await change.prepare(
        call,
        agent && {
          hasCredentials: agent.setup.credentials.length > 0,
          run: () => this.#setup.run(change.workspace, call, agent),
          commit: (files) =>
            store.ask(session, CommitFiles, {
              tenant,
              session: refOf(session),
              files,
              cause: 'setup',
            }),
        },
      )
    } catch (error) {
      change.release()
      throw error
    }
    return change
  }

  /** The agent whose setup is due, if any. A subagent has its root ancestor's, and a rerun none. */
  #setupOf(session: SessionInfo, state: WorkspaceState | undefined): AgentWithSetup | undefined {
    if (state?.prepared || session.workspace.kind === 'host' || session.rerun) return undefined
    const agent = this.#ctx.roster.get(session.parent?.agents[0] ?? session.agent)
    return agent.setup && { ...agent, setup: agent.setup }
  }

  #directChange(call: ToolInvocation, opened: Opened): DirectChange {
    const { workspaces, fs } = this.#ctx
    const workspace = workspaces.of(call.session)
    const turn = `${call.session.uid} ${call.turn}`
    return new DirectChange(opened, {
      workspace,
      fs,
      snapshot: (draft) =>
        this.snapshotter.take(call.tenant, workspace, draft, runningOf(call).lost),
      isStale: !this.#recordedTurns.has(turn),
      onCommitted: () => this.#recordedTurns.set(turn, true),
    })
  }
}

export const inject = [
  'workspaces',
  'objects',
  'fs',
  'sandbox',
  'subprocess',
  'credentials',
  'roster',
  'store',
]

export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  const access = new Access(ctx, config)
  const { cache } = access.copies
  ctx.provide('workspaceAccess', access)
  ctx.provide('workerFiles', access)
  runPeriodically(ctx, SWEEP_MS, 'cleaning the cache of workspaces', () => cache.sweep())
  runPeriodically(ctx, ABANDONED_MS, "deleting dead workers' caches", () =>
    cache.volume.clearAbandoned(),
  )
  ctx.effect(() => async () => {
    await Promise.all([access.snapshotter.close(), cache.close()])
  })
}
