import { DroverError } from '@drover/contracts/errors'
import * as Workspaces from '@drover/contracts/workspaces'
import type { WorkspaceStore } from '@drover/plugin/store'
import { workspaceKeyOf } from '@drover/session/workspace-key'
import { sql } from 'kysely'
import { outcomeOf, type StoreContext } from '../log/journal.ts'
import { callHeldWith } from '../log/pending.ts'
import { wasCommitted } from '../postgres/commit-files.ts'
import { commitAlone, dropDraft, openDraft } from '../postgres/drafts.ts'
import { Writers } from './writers.ts'

export const inject = ['bus', 'rpc', 'database', 'persistence', 'journal']

/** Provides `ctx.workspaceStore`, and serves the calls that open workspaces and commit files. */
export function apply(ctx: StoreContext): void {
  const { bus, database, persistence, journal, host } = ctx
  const { db } = database
  const writers = new Writers({ bus, database, persistence })

  const announce = ({ tenant, key }: Workspaces.WorkspaceName): Promise<void> =>
    host.hooks.serial('store/open-workspace', undefined, { tenant, key })

  const store: WorkspaceStore = {
    async get(workspace) {
      await announce(workspace)
      return db
        .selectFrom('workspaces')
        .select(['family', 'tree', 'prepared'])
        .where('key', '=', workspace.key)
        .executeTakeFirst()
    },

    async openDraft(workspace) {
      await announce(workspace)
      return openDraft(db, workspace)
    },

    async dropDraft(tenant, draft) {
      const key = await dropDraft(db, tenant, draft)
      if (key) writers.hurry(key)
    },

    async revokeAbandoned(family) {
      const drafts = await db
        .selectFrom('workspace_drafts as d')
        .innerJoin('workspaces', 'key', 'workspace')
        .select(['id', 'd.tenant', 'session', 'token'])
        .select(sql<boolean>`opened_at < now() - interval '1 day'`.as('isOld'))
        .where('family', '=', family)
        .execute()
      for (const { id, tenant, session, token, isOld } of drafts) {
        const isLive = session && token ? await writers.isLive({ session, token }) : !isOld
        if (!isLive) await store.dropDraft(tenant, id)
      }
    },
  }

  ctx.provide('workspaceStore', store)
  ctx.on('store/committed', ({ before, after }) => {
    if (writers.isAnyWaiting && before.ledger.calls.some(({ token }) => token))
      writers.hurry(workspaceKeyOf(after.info))
  })

  ctx.rpc.serve(Workspaces.GetWorkspace, store.get)
  ctx.rpc.serve(Workspaces.OpenDraft, store.openDraft)
  ctx.rpc.serve(Workspaces.DropDraft, ({ tenant, draft }) => store.dropDraft(tenant, draft))

  ctx.rpc.serve(Workspaces.OpenToRead, async ({ pool, ...workspace }, { from }) => {
    await announce(workspace)
    const { rows } = await sql<Workspaces.WorkspaceState>`
      with placed as (
        update workspaces set worker = ${from}, pool = ${pool}
        where key = ${workspace.key} and (worker, pool) is distinct from (${from}, ${pool}))
      select family, tree, prepared from workspaces where key = ${workspace.key}`.execute(db)
    return rows[0]
  })

  ctx.rpc.serve(Workspaces.OpenToWrite, async ({ session, wait, ...delivery }, incoming) => {
    const { callId, token } = delivery
    const { from } = incoming
    for (;;) {
      const record = await persistence.load(session.uid)
      const call = record?.ledger.calls.find(({ id }) => id === callId)
      if (!record || !call || call.cancelled) return 'closed'
      // A place in line counts only while the ledger shows its delivery.
      if (!callHeldWith(record.ledger, token)) {
        const operation = { kind: 'report' as const, from, ...delivery, events: [] }
        if ((await journal.write(session.uid, { operation })).status !== 'committed')
          return 'closed'
      }
      const { tenant, uid } = record.info
      const workspace = { tenant, key: workspaceKeyOf(record.info) }
      await announce(workspace)
      const candidate = { ...workspace, session: uid, token, worker: from, pool: call.pool }
      const opened = await writers.open(candidate, wait ? incoming.signal : undefined)
      if (opened !== 'lost') return opened
    }
  })

  ctx.rpc.serve(Workspaces.CommitFiles, async ({ tenant, session, cause, ...params }) => {
    const files = { ...params.files, cause }
    if (session) {
      const operation = { kind: 'input' as const, events: [], admitted: true }
      const outcome = outcomeOf(await journal.write(session.uid, { operation, files }))
      const isRepeat =
        outcome.status !== 'committed' && (await wasCommitted(db, session.uid, files))
      return isRepeat ? { status: 'committed' as const } : outcome
    }
    if (cause === 'setup') throw new DroverError('INVALID_REQUEST', 'a setup needs its session')
    while (!(await commitAlone(db, tenant, files))) {
      const refusal = await persistence.checkFiles(tenant, files)
      if (refusal) return refusal
    }
    return { status: 'committed' as const }
  })

  ctx.rpc.serve(Workspaces.AgreeOnSetting, async ({ name, proposal }) => {
    if (proposal !== undefined)
      await db
        .insertInto('workspace_settings')
        .values({ name, value: proposal })
        .onConflict((conflict) => conflict.doNothing())
        .execute()
    const query = db.selectFrom('workspace_settings').select('value').where('name', '=', name)
    return (await query.executeTakeFirst())?.value
  })
}
