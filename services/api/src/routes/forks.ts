import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { DroverError, hasCode } from '@drover/contracts/errors'
import { Forked, ForkRequest, ForkSession, TurnDiff, TurnParams } from '@drover/contracts/files'
import { IdParams } from '@drover/contracts/http'
import { refOf, type SessionInfo } from '@drover/contracts/sessions'
import { GetSession } from '@drover/contracts/store'
import { derivedId } from '@drover/plugin/agents'
import { patchOf } from '@drover/plugin/workspace/patch'
import { v7 as timeOrderedId } from 'uuid'
import { idempotencyKey } from '../http.ts'

const MAX_PATCH_LENGTH = 32 * 2 ** 20

export const inject = ['http', 'store', 'sessions', 'workspaces', 'workspaceHistory']

export function apply({ http: { app }, store, sessions, workspaces, workspaceHistory: history }: Context): void {
  /** The seq to fork at, and the number of the turn before it. */
  async function pointOf(source: SessionInfo, head: number, at: number | undefined): Promise<{ at: number; turn: number }> {
    if (at !== undefined && at > head) throw new DroverError('INVALID_REQUEST', `at: the session's log ends at ${head}`)
    const { turn, open, start } = await history.positionOf(source, at ?? head)
    if (!open) return { at: at ?? head, turn }
    if (at === undefined) return { at: start - 1, turn: turn - 1 }
    throw new DroverError('INVALID_REQUEST', `at: ${at} is inside turn ${turn}. Fork between turns, as at ${start - 1}`)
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
      const key = idempotencyKey(request) ?? randomUUID()
      const { info: source, summary } = await store.ask(name, GetSession, name)
      const { at, turn } = await pointOf(source, summary.head, request.body.at)
      const fork: SessionInfo = { ...source, id: derivedId(`fork ${key}`), uid: timeOrderedId(), workspace: { kind: 'own' } }
      // The files come first, so that a fork that can be seen is whole.
      let isUnused = true
      try {
        await history.fork(source, fork, turn, request.body.at)
        const made = await store.ask(fork, ForkSession, {
          source: refOf(source),
          at,
          fork: refOf(fork),
          key,
          request: request.body,
        })
        isUnused = made.uid !== fork.uid
        return reply.code(201).header('location', `/v1/sessions/${made.id}`).send({ id: made.id })
      } catch (error) {
        // Without an answer, the fork may have been made.
        isUnused &&= !hasCode(error, 'UNAVAILABLE')
        throw error
      } finally {
        if (isUnused) await workspaces.remove(fork)
      }
    },
  )

  app.get(
    '/v1/sessions/:id/turns/:turn/diff',
    { schema: { summary: 'What a turn changed in the workspace', params: TurnParams, response: { 200: TurnDiff } } },
    async ({ identity: { tenant }, params: { id, turn } }) => {
      const session = await sessions.get({ tenant, id })
      if ((await history.positionOf(session)).turn < turn)
        throw new DroverError('NOT_FOUND', `the session "${id}" has no turn ${turn}`)
      let patch = ''
      for await (const change of history.changesOf(session, turn)) {
        if (!/(^|\/)\.git(\/|$)/.test(change.path)) patch += await patchOf(change)
        if (patch.length > MAX_PATCH_LENGTH)
          throw new DroverError('TOO_LARGE', `the diff of turn ${turn} is larger than ${MAX_PATCH_LENGTH} bytes`)
      }
      return { patch }
    },
  )
}
