import { EraseFiles } from '@drover/contracts/erasure'
import { DroverError } from '@drover/contracts/errors'
import { ForkSession, GetTurnTrees, ListRecordedTrees, PlanFork } from '@drover/contracts/forks'
import { refOf, type SessionInfo, type SessionRef } from '@drover/contracts/sessions'
import type { Context } from '@drover/plugin'
import {
  type DueJob,
  noSuchSession,
  readEvents,
  receipt,
  type SessionRecord,
  sql,
  startWorkspace,
  type Transaction,
  workspaceAt,
} from '@drover/plugin/store'
import { workspaceKeyOf } from '@drover/session/workspace-key'
import { requireRecorded } from '@drover/workspace/unrecorded'
import { inheritedTrees, inheritHistory, treesOfTurn } from './history.ts'
import { pointOf } from './point.ts'

export const inject = ['rpc', 'database', 'persistence', 'intake', 'jobs', 'workspaceStore']

/** Job that deletes the files that a provider copied for a fork, if the fork was never created. */
const ABANDONED_COPY = 'fork/abandoned'
const COPY_TIMEOUT_MS = 3_600_000

/** A fork belongs to the owner of its source, whoever asks for it, and has its own workspace. */
function forkOf({ id, agent, stored, owner, metadata, tools }: SessionInfo, fork: SessionRef) {
  const workspace = { kind: 'own' as const }
  const origin = { agent, stored, owner, metadata, tools, workspace, forkedFrom: id }
  return { origin, info: { ...fork, ...origin } }
}

/** Creates forks, and finds what a turn changed. */
export function apply(ctx: Context): void {
  const { persistence, intake, jobs, workspaceStore, rpc } = ctx
  const { db } = ctx.database

  /** Opening the workspace brings in its files, if a plugin keeps them elsewhere. */
  async function open(session: SessionRef): Promise<SessionRecord> {
    const record = await persistence.load(session.uid)
    if (!record) throw noSuchSession(session)
    await workspaceStore.get({ tenant: session.tenant, key: workspaceKeyOf(record.info) })
    return record
  }

  rpc.serve(PlanFork, async ({ source, fork, at }) => {
    const record = await open(source)
    const point = await pointOf(persistence, record, at)
    const state = await workspaceAt(db, record.info, point.moment, point.turn)
    const tree = requireRecorded(state?.tree ?? null)
    const payload = { ...forkOf(record.info, fork).info, metadata: undefined, tools: undefined }
    const due = Date.now() + COPY_TIMEOUT_MS
    await jobs.add([{ kind: ABANDONED_COPY, tenant: fork.tenant, key: fork.uid, payload, due }])
    return { at: point.at, tree, others: state ? await inheritedTrees(db, record.info, state) : [] }
  })

  ctx.effect(() =>
    jobs.handle(ABANDONED_COPY, async ({ payload: fork }: DueJob<SessionInfo>) => {
      if (!(await persistence.load(fork.uid))) await rpc.call(EraseFiles.api, fork)
    }),
  )

  rpc.serve(ForkSession, async ({ source, fork, key, request, copied }) => {
    // A repeated call finds its fork, even if the source has been erased since.
    const existing = await persistence.load(fork.uid)
    if (existing) return refOf(existing.info)
    const record = await open(source)
    const { origin, info } = forkOf(record.info, fork)
    const { at, moment, turn } = await pointOf(persistence, record, copied?.at ?? request.at)

    async function addFiles(tx: Transaction): Promise<void> {
      if (copied) await keepCopy(tx, fork)
      const state = await workspaceAt(tx, record.info, moment, turn)
      if (!state) return
      await startWorkspace(tx, info, {
        family: state.family,
        tree: requireRecorded(copied ? copied.tree : state.tree),
        // `setup` never runs in a user's directory, and must not run over its files either.
        prepared: state.prepared || record.info.workspace.kind === 'host',
      })
      await inheritHistory(tx, record.info, info, state)
    }

    const { session } = await intake.submit({
      caller: { tenant: fork.tenant },
      id: fork.id,
      create: {
        when: 'must',
        origin,
        uid: fork.uid,
        history: { source, at, beforeCommit: addFiles },
      },
      events: [],
      receipts: [receipt(`key ${key}`, ['fork', source.id, request])],
    })
    return refOf(session)
  })

  rpc.serve(ListRecordedTrees, async ({ key, except }) => {
    const drafts = db.selectFrom('workspace_drafts').where('workspace', '=', key)
    if (await drafts.select('id').executeTakeFirst())
      throw new DroverError('SESSION_BUSY', 'a change to the workspace has not been recorded yet')
    const { rows } = await sql<{ id: string | null }>`
      select distinct unnest(array[before, after]) as id from workspace_history
      where workspace = ${key} and session is distinct from ${except}`.execute(db)
    return rows.flatMap(({ id }) => id ?? [])
  })

  rpc.serve(GetTurnTrees, async ({ session, turn: number }) => {
    const { info } = await open(session)
    let until = 'infinity'
    const newest = readEvents(persistence, info, { types: ['turn/start'], newestFirst: true })
    for await (const start of newest) {
      if (start.data.turn < number) break
      if (start.data.turn === number) return treesOfTurn(db, info, { number, start, until })
      until = start.time
    }
    throw new DroverError('NOT_FOUND', `the session "${session.id}" has no turn ${number}`)
  })
}

/** Once the job has started, the fork cannot commit. So safety does not depend on the timeout. */
async function keepCopy(tx: Transaction, { tenant, uid }: SessionRef): Promise<void> {
  const { numAffectedRows } = await sql`
    delete from jobs
    where tenant = ${tenant} and kind = ${ABANDONED_COPY} and key = ${uid} and attempts = 0
  `.execute(tx)
  if (!numAffectedRows)
    throw new DroverError('OVERLOADED', "copying the fork's files took too long. Try again")
}
