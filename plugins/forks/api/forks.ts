import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { DroverError, hasCode } from '@drover/contracts/errors'
import {
  BeginFork,
  FORK_LEASE_MS,
  Forked,
  ForkRequest,
  ForkSession,
  RenewFork,
  TurnDiff,
  TurnParams,
} from '@drover/contracts/forks'
import { IdParams } from '@drover/contracts/http'
import { refOf, type SessionInfo, type SessionRef } from '@drover/contracts/sessions'
import { GetHeads, GetSession } from '@drover/contracts/store'
import type {} from '@drover/plugin/http'
import { derivedId } from '@drover/runtime/agents'
import { markOf } from '@drover/runtime/owned-ids'
import { patchOf } from '@drover/workspace/patch'
import { v7 as timeOrderedId } from 'uuid'

const MAX_PATCH_LENGTH = 32 * 2 ** 20

export const inject = ['http', 'store', 'sessions', 'workspaces', 'workspaceHistory']

export function apply({
  http: { app },
  store,
  sessions,
  workspaces,
  workspaceHistory: history,
}: Context): void {
  /** The files come first, so that a fork that can be seen is whole. If this process dies, the store has them removed. */
  async function make(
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

  /** An erasure takes the source's files away under the copy, which then fails in any of many ways, and may leave new ones. */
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
        id: markOf(key) + derivedId(`fork ${key}`),
        uid: timeOrderedId(),
        workspace: { kind: 'own' },
      }
      const made = await make(source, fork, key, request.body).catch(async (error: unknown) => {
        // Without an answer, the fork may have been made.
        if (hasCode(error, 'UNAVAILABLE')) throw error
        await workspaces.remove(fork)
        await refuseIfErased(source)
        throw error
      })
      if (made.uid !== fork.uid) await workspaces.remove(fork)
      return reply.code(201).header('location', `/v1/sessions/${made.id}`).send({ id: made.id })
    },
  )

  app.get(
    '/v1/sessions/:id/turns/:turn/diff',
    {
      schema: {
        summary: 'What a turn changed in the workspace',
        params: TurnParams,
        response: { 200: TurnDiff },
      },
    },
    async ({ identity: { tenant }, params: { id, turn } }) => {
      const session = await sessions.get({ tenant, id })
      if ((await history.positionOf(session)).turn < turn)
        throw new DroverError('NOT_FOUND', `the session "${id}" has no turn ${turn}`)
      let patch = ''
      for await (const change of history.changesOf(session, turn)) {
        if (!/(^|\/)\.git(\/|$)/.test(change.path)) patch += await patchOf(change)
        if (patch.length > MAX_PATCH_LENGTH)
          throw new DroverError(
            'TOO_LARGE',
            `the diff of turn ${turn} is larger than ${MAX_PATCH_LENGTH} bytes`,
          )
      }
      return { patch }
    },
  )
}
