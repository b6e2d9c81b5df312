import { AsyncLocalStorage } from 'node:async_hooks'
import type { OldWorkspace } from '@drover/contracts/format-1'
import { formatAt } from '@drover/contracts/subjects'
import type { Draft, WorkspaceName } from '@drover/contracts/workspaces'
import { type Context, FairSemaphore } from '@drover/plugin'
import { type Selectable, sql } from '@drover/plugin/store'
import type { Kysely } from 'kysely'
import { type Change, historyOf, lateHistoryOf } from './history.ts'
import type { Readers } from './readers.ts'
import { type OldTables, UNDER_WAY } from './tables.ts'

type Row = Selectable<OldTables['old_workspaces']>

/** An upload that an old `api` accepted just before the migration shows on the volume by then. */
const SETTLE_SECONDS = 5
const ROWS_PER_INSERT = 1000

/**
 * Takes over one workspace at a time, in one transaction, so a process that dies leaves it as it
 * was. While an old process may still write to its folder, that is read again at every use, and
 * what has changed is merged in.
 */
export class OldWorkspaces {
  readonly #ctx: Pick<Context, 'persistence' | 'workspaceStore'>
  readonly #db: Kysely<OldTables>
  readonly #readers: Readers
  readonly #byKey = new FairSemaphore(Infinity, { perTenant: 1 })
  /** Set while this class itself opens a workspace. */
  readonly #isOpening = new AsyncLocalStorage<true>()
  #hasSettled = false

  constructor({ persistence, workspaceStore }: Context, db: Kysely<OldTables>, readers: Readers) {
    this.#ctx = { persistence, workspaceStore }
    this.#db = db
    this.#readers = readers
  }

  /** Whether old processes can no longer begin a write. They get no new calls or requests. */
  async hasSettled(): Promise<boolean> {
    if (this.#hasSettled) return true
    const { rows } = await sql<{ isRecent: boolean }>`
      select value::timestamptz > now() - make_interval(secs => ${SETTLE_SECONDS}) as "isRecent"
      from ${UNDER_WAY}`.execute(this.#db)
    const holders = (await this.#ctx.persistence.countRunning()).flatMap(
      ({ addresses }) => addresses,
    )
    this.#hasSettled = !rows[0]?.isRecent && holders.every((address) => formatAt(address) > 1)
    return this.#hasSettled
  }

  /** Notes named workspaces or users' directories as possibly old. */
  async add(keys: readonly string[]): Promise<void> {
    await sql`
      insert into old_workspaces (key, tenant)
      select key, split_part(key, '/', 1) from unnest(${keys}::text[]) key, ${UNDER_WAY}
      on conflict do nothing`.execute(this.#db)
  }

  /** Resolves once the workspace's tree holds all that its old folder does. */
  async takeOver(workspace: WorkspaceName): Promise<void> {
    const { key } = workspace
    if (this.#isOpening.getStore()) return
    if (/^[^/]+\/(named|host)\//.test(key)) await this.add([key])
    const pending = this.#db
      .selectFrom('old_workspaces')
      .selectAll()
      .where('key', '=', key)
      .where('is_done', '=', false)
    await this.#byKey.run(key, async () => {
      for (;;) {
        const row = await pending.executeTakeFirst()
        if (!row || (await this.#read(row))) return
      }
    })
  }

  /** Marks these workspaces as done if they have no folder, and returns the others. */
  async skipAbsent(rows: readonly WorkspaceName[]): Promise<WorkspaceName[]> {
    const isFinal = await this.hasSettled()
    const { call, methods } = await this.#readers.find()
    const keys = rows.map(({ key }) => key)
    const absent = new Set(await call(methods.findAbsent, keys))
    if (isFinal && absent.size > 0)
      await sql`update old_workspaces set is_done = true where key = any(${[...absent]})`.execute(
        this.#db,
      )
    return rows.filter(({ key }) => !absent.has(key))
  }

  /** Returns false if the workspace changed meanwhile. */
  async #read(row: Row): Promise<boolean> {
    const { workspaceStore, persistence } = this.#ctx
    const { tenant, key } = row
    if ((await this.skipAbsent([row])).length === 0) return true
    const isFinal = await this.hasSettled()
    const { call, methods } = await this.#readers.find()
    const opened = await this.#isOpening.run(true, () => workspaceStore.openDraft({ tenant, key }))
    const { draft, family, tree: current } = opened
    try {
      const earlier = row.readings > 0 ? row.tree : undefined
      const old = await call(methods.read, { tenant, key, family, draft, current, earlier })
      if (!old) return false
      const changes =
        earlier === undefined && current === null
          ? await historyOf(persistence, old)
          : await lateHistoryOf(persistence, old, earlier ?? null, opened)
      return await this.#commit(row, opened, old, changes, isFinal && !old.isBusy)
    } finally {
      await workspaceStore.dropDraft(tenant, draft)
    }
  }

  #commit(
    { tenant, key, readings }: Row,
    { draft, family, tree: base, prepared }: Draft,
    old: OldWorkspace,
    changes: Change[],
    isDone: boolean,
  ): Promise<boolean> {
    return this.#db.transaction().execute(async (tx) => {
      const { rows: unchanged } = await sql`
        select from workspace_drafts d, workspaces w, old_workspaces o
        where d.id = ${draft} and w.key = ${key} and o.key = ${key} and o.readings = ${readings}
          and w.tree is not distinct from ${base} and w.prepared = ${prepared}
        for update`.execute(tx)
      if (unchanged.length === 0) return false
      await tx
        .updateTable('workspaces')
        .set({ tree: old.merged, prepared: prepared || old.prepared })
        .where('key', '=', key)
        .execute()
      await tx
        .updateTable('old_workspaces')
        .set({ readings: readings + 1, tree: old.tree, is_done: isDone })
        .where('key', '=', key)
        .execute()
      const rows = changes.map((change) => ({ ...change, tenant, family, workspace: key }))
      while (rows.length > 0)
        await tx.insertInto('workspace_history').values(rows.splice(0, ROWS_PER_INSERT)).execute()
      // No further reading will merge from these, and no erasure of a session would remove them.
      if (isDone)
        await sql`
          delete from workspace_history
          where workspace = ${key} and session is null and before is not distinct from after
        `.execute(tx)
      return true
    })
  }
}
