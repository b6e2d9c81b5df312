import { randomUUID } from 'node:crypto'
import { DroverError, hasCode } from '@drover/contracts/errors'
import {
  BeginFork,
  FORK_LEASE_MS,
  Forked,
  ForkRequest,
  ForkSession,
  RenewFork,
} from '@drover/contracts/forks'
import { IdParams } from '@drover/contracts/http'
import { refOf, type SessionInfo, type SessionRef } from '@drover/contracts/sessions'
import { GetHeads, GetSession } from '@drover/contracts/store'
import { type Context, derivedId } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import { v7 as timeOrderedId } from 'uuid'
import { addTurnDiffRoute } from './turn-diff.ts'

export const inject = ['http', 'store', 'sessions', 'workspaces', 'workspaceHistory']

/** Adds the routes that fork a session and show a turn's diff. */
export function apply(ctx: Context): void {
  const {
    http: { app },
    store,
    workspaces,
    workspaceHistory: history,
  } = ctx

  /**
   * Copies the files and then creates the session, so that a visible fork is always complete. If
   * this process dies in between, the lease expires and the store has the files removed.
   */
  async function createFork(
    source: SessionInfo,
    fork: SessionInfo,
    key: string,
    request: ForkRequest,
  ): Promise<SessionRef> {
    const pair = { source: refOf(source), fork: refOf(fork) }
    const { at, turn } = await store.ask(fork, BeginFork, { ...pair, ...request })
    const renewal = setInterval(
      () => store.ask(fork, RenewFork, pair.fork).catch(() => {}),
      FORK_LEASE_MS / 5,
    )
    try {
      await history.fork(source, fork, turn, request.at)
      return await store.ask(fork, ForkSession, { ...pair, at, key, request })
    } finally {
      clearInterval(renewal)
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

  app.post(
    '/v1/sessions/:id/fork',
    {
      schema: {
        summary: 'Fork a session, with its workspace as it was',
        params: IdParams,
        body: ForkRequest,
        response: { 201: Forked },
      },
    },
    async (request, reply) => {
      const name = { tenant: request.identity.tenant, id: request.params.id }
      const key = request.idempotencyKey ?? randomUUID()
      const { info: source } = await store.ask(name, GetSession, name)
      const fork: SessionInfo = {
        ...source,
        id: derivedId(`fork ${key}`, key),
        uid: timeOrderedId(),
        workspace: { kind: 'own' },
      }
      const created = await createFork(source, fork, key, request.body).catch(
        async (error: unknown) => {
          // The store did not answer, so the fork may exist. Its files must stay.
          if (hasCode(error, 'UNAVAILABLE')) throw error
          await workspaces.remove(fork)
          await refuseIfErased(source)
          throw error
        },
      )
      // A repeated request gets the first fork, so this attempt's copy is not needed.
      if (created.uid !== fork.uid) await workspaces.remove(fork)
      return reply
        .code(201)
        .header('location', `/v1/sessions/${created.id}`)
        .send({ id: created.id })
    },
  )

  addTurnDiffRoute(ctx)
}
