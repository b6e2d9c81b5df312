import { EraseOwner, EraseWorkspace, ListOwnedWorkspaces } from '@drover/contracts/erasure'
import { DroverError } from '@drover/contracts/errors'
import { LeaveLegacyWorkspaces, ListLegacyWorkspaces } from '@drover/contracts/legacy'
import { canSee, Owner } from '@drover/contracts/owners'
import { type Context, withoutCaller, workspaceNamespace } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import { z } from 'zod'

export const inject = ['http', 'store', 'workspaces', 'workspaceHistory']

/** Adds the route that erases an end user. */
export function apply({ http: { app }, store, workspaces, workspaceHistory }: Context): void {
  /** Every step is idempotent, so repeating the request finishes an interrupted erasure. */
  async function erase(tenant: string, owner: string): Promise<void> {
    const user = { tenant, owner }
    await store.ask(undefined, EraseOwner, user)
    const legacy = (await store.ask(undefined, ListLegacyWorkspaces, user)).map((name) =>
      workspaces.named(tenant, name),
    )
    const namespace = workspaceNamespace(owner)
    const owned = (await store.ask(undefined, ListOwnedWorkspaces, user)).map((name) =>
      workspaces.named(tenant, name, namespace),
    )
    // A provider of `fs` may hold files of a workspace that the store has no row for.
    const all = [...legacy, ...owned, ...(await workspaces.allNamed(tenant, namespace))]
    for (const [key, workspace] of new Map(all.map((workspace) => [workspace.key, workspace]))) {
      await workspaceHistory.removeNamed(workspace)
      await store.ask(undefined, EraseWorkspace, { tenant, key })
    }
    await store.ask(undefined, LeaveLegacyWorkspaces, user)
  }

  const schema = {
    summary:
      'Erase all that an end user owns: its sessions, its named workspaces, and its name in the usage totals',
    params: z.object({ owner: Owner.describe("As in a session's `owner`, such as `user:alice`") }),
    response: { 204: z.undefined() },
  }
  app.delete('/v1/users/:owner', { schema }, async (request, reply) => {
    const { owner } = request.params
    if (!canSee(request.caller, { owner }))
      throw new DroverError('NOT_FOUND', `there is no user "${owner}"`)
    await withoutCaller(() => erase(request.identity.tenant, owner))
    return reply.code(204).send(undefined)
  })
}
