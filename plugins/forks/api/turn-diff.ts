import { TurnDiff, TurnParams } from '@drover/contracts/forks'
import { type Context, DroverError } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import { patchOf } from '@drover/workspace/patch'

const MAX_PATCH_LENGTH = 32 * 2 ** 20

/** Adds the route that shows what a turn changed in the workspace. */
export function addTurnDiffRoute({
  http: { app },
  sessions,
  workspaceHistory: history,
}: Context): void {
  app.get(
    '/v1/sessions/:id/turns/:turn/diff',
    {
      schema: {
        summary: 'Get what a turn changed in the workspace',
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
