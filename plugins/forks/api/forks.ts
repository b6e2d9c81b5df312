import { randomUUID } from 'node:crypto'
import { DroverError, hasCode } from '@drover/contracts/errors'
import { Forked, ForkRequest, ForkSession, PlanFork } from '@drover/contracts/forks'
import { IdParams } from '@drover/contracts/http'
import { refOf, type SessionInfo, type SessionRef } from '@drover/contracts/sessions'
import { GetHeads, GetSession } from '@drover/contracts/store'
import { type Context, derivedId } from '@drover/plugin'
import type { Forks } from '@drover/plugin/http'
import { BuiltInFileSystem } from '@drover/workspace/local-fs'
import { withSnapshotLock } from '@drover/workspace/lock'
import { whyUnrecorded } from '@drover/workspace/unrecorded'
import { v7 as timeOrderedId } from 'uuid'
import { addTurnDiffRoute, snapshotsOf } from './turn-diff.ts'

export const inject = ['http', 'store', 'sessions', 'workspaces', 'workspaceHistory', 'fs']

interface NewFork {
  source: SessionRef
  fork: SessionRef
  key: string
  request: ForkRequest
}

/** Provides `ctx.forks`, and adds the routes that fork a session and show a turn's diff. */
export function apply(ctx: Context): void {
  const { http, store, workspaces, workspaceHistory, fs } = ctx

  /**
   * Has a provider of `fs` copy the files, and then creates the session, so that a visible fork is
   * always complete. If this process dies in between, the store has the copy removed.
   */
  async function forkWithCopy(source: SessionInfo, params: NewFork): Promise<SessionRef> {
    const snapshots = snapshotsOf(fs)
    const fork: SessionInfo = { ...source, ...params.fork, workspace: { kind: 'own' } }
    try {
      const { others, ...copied } = await store.ask(fork, PlanFork, {
        ...params,
        ...params.request,
      })
      const recorded = others.filter((id) => !whyUnrecorded(id))
      const [from, to, { tree }] = [workspaces.of(source), workspaces.of(fork), copied]
      if (tree)
        await withSnapshotLock(from, undefined, () => snapshots.fork(from, to, tree, recorded))
      const created = await store.ask(fork, ForkSession, { ...params, copied })
      // A repeated request gets the first fork, so this attempt's copy is not needed.
      if (created.uid !== fork.uid) await workspaces.remove(fork)
      return created
    } catch (error) {
      // The store did not answer, so the fork may exist. Its files must stay.
      if (hasCode(error, 'UNAVAILABLE')) throw error
      await workspaces.remove(fork)
      await refuseIfErased(source)
      throw error
    }
  }

  /**
   * Throws `SESSION_NOT_FOUND` if the source has been erased. An erasure during the copy can cause
   * many different errors, and the copy may have recreated some of the source's files.
   */
  async function refuseIfErased(source: SessionInfo): Promise<void> {
    if (source.uid in (await store.ask(source, GetHeads, { uids: [source.uid] }))) return
    await workspaces.remove(source).catch(() => {})
    throw new DroverError('SESSION_NOT_FOUND', `the session "${source.id}" was deleted`)
  }

  const forks: Forks = {
    async fork({ tenant, id }, { key, ...request }) {
      const { info: source } = await store.ask({ tenant, id }, GetSession, { tenant, id })
      const fork = { tenant, id: derivedId(`fork ${key}`, key), uid: timeOrderedId() }
      const params = { source: refOf(source), fork, key, request }
      // A user's directory or a provider's files may have changed since their last snapshot.
      await workspaceHistory.record(source, async () => {})
      return fs instanceof BuiltInFileSystem
        ? store.ask(fork, ForkSession, params)
        : forkWithCopy(source, params)
    },
  }
  ctx.provide('forks', forks)

  http.app.post(
    '/v1/sessions/:id/fork',
    {
      schema: {
        summary: 'Fork a session, with its workspace as it was',
        example: {},
        params: IdParams,
        body: ForkRequest,
        response: { 201: Forked },
      },
    },
    async (request, reply) => {
      const source = { tenant: request.identity.tenant, id: request.params.id }
      const key = request.idempotencyKey ?? randomUUID()
      const { id } = await forks.fork(source, { ...request.body, key })
      return reply.code(201).header('location', `/v1/sessions/${id}`).send({ id })
    },
  )

  addTurnDiffRoute(ctx)
}
