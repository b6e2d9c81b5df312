/**
 * Which worker should run a call that uses a workspace. It is the worker that opened the workspace
 * last, because that one need not restore it, unless a worker has pinned it.
 *
 * Nothing here is needed for safety: any worker can restore a workspace, and its writers are
 * ordered wherever they run. A worker that is draining or dead has left the replica set, so its
 * workspaces go to whichever workers take their next calls from the queue.
 */
import type { Context } from '@deepseek-ai/cordis'
import type { Bus } from '@drover/bus/bus'
import type { ReplicaSet } from '@drover/bus/replicas'
import type { Address } from '@drover/contracts/subjects'
import { type CallRef, OfferCall, type ToolDispatch } from '@drover/contracts/work'
import { runPeriodically } from '@drover/plugin'
import type { Tables } from '@drover/plugin/store'
import { type Kysely, sql } from 'kysely'
import { type Home, idOf } from './call-picker.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    placement: Placement
  }
}

/** Catalogs are read when they change. This is for an announcement that was lost. */
const CATALOGS_MS = 10_000

export class Placement {
  /** The names of the tools whose calls are placed. */
  workspaceTools: ReadonlySet<string> = new Set()
  readonly #bus: Bus
  readonly #db: Kysely<Tables>
  readonly #workers: ReplicaSet
  readonly #offered = new Set<string>()

  constructor(bus: Bus, db: Kysely<Tables>) {
    this.#bus = bus
    this.#db = db
    this.#workers = bus.replicas('tool-executor')
  }

  /** The homes of those workspaces that have one in the pool, by key. One worker needs none. */
  async homesOf(keys: readonly string[], pool: string): Promise<Map<string, Home>> {
    if (keys.length === 0 || this.#workers.members.length === 1) return new Map()
    const { rows } = await sql<Home & { key: string }>`
      select key, worker, false as pinned from workspaces where key = any(${keys}) and pool = ${pool}
      union
      select workspace, worker, true from workspace_pins where workspace = any(${keys}) and pool = ${pool}
      order by pinned, worker`.execute(this.#db)
    const live = rows.filter(({ worker }) => this.#workers.has(worker))
    return new Map(live.map(({ key, ...home }) => [key, home]))
  }

  async homeOf(key: string, pool: string): Promise<Home | undefined> {
    return (await this.homesOf([key], pool)).get(key)
  }

  /** False if the worker has no free slot, or was lost before the ledger showed the call there. */
  async offer(worker: Address, pool: string, dispatch: ToolDispatch): Promise<boolean> {
    this.#offered.add(idOf(dispatch))
    try {
      return await this.#bus.call(worker, OfferCall, { pool, dispatch }).result
    } catch {
      return false
    } finally {
      this.#offered.delete(idOf(dispatch))
    }
  }

  /** Whether a worker has yet to answer this store's offer of the call. */
  isOnOffer(call: CallRef): boolean {
    return this.#offered.has(idOf(call))
  }
}

export const inject = ['bus', 'database', 'persistence']

export function apply(ctx: Context): void {
  const { bus, persistence } = ctx
  const placement = new Placement(bus, ctx.database.db)
  const reading = runPeriodically(ctx, CATALOGS_MS, 'reading the tool catalogs', async () => {
    const tools = (await persistence.catalogs()).flatMap((catalog) => catalog.tools)
    placement.workspaceTools = new Set(
      tools.flatMap((tool) => (tool.usesWorkspace ? tool.name : [])),
    )
  })
  ctx.effect(() => bus.onCatalogChange(reading.runNow))
  ctx.provide('placement', placement)
}
