import { GetTurnTrees, TurnDiff, TurnParams } from '@drover/contracts/forks'
import { refOf, type SessionInfo } from '@drover/contracts/sessions'
import {
  type Context,
  DroverError,
  FairSemaphore,
  type FileChange,
  type FileSystem,
  type Snapshots,
  type WorkspaceRef,
} from '@drover/plugin'
import type {} from '@drover/plugin/http'
import { BuiltInFileSystem } from '@drover/workspace/local-fs'
import { fullPatchOf } from '@drover/workspace/patch'
import { gitignoreOf, trackedChanges } from '@drover/workspace/tracked-changes'
import { requireRecorded } from '@drover/workspace/unrecorded'

const MAX_PATCH_BYTES = 32 * 2 ** 20
/** How many patches are built at once, which bounds their memory. */
const SLOTS = 4

/** The snapshots of a provider of `fs`. Throws if it takes none. */
export function snapshotsOf({ snapshots }: FileSystem): Snapshots {
  if (snapshots) return snapshots
  throw new DroverError('CONFLICT', 'this deployment takes no snapshots of workspaces')
}

/** A provider cannot read a file from a snapshot, so its present `.gitignore` files apply. */
async function* providerChanges(
  fs: FileSystem,
  workspace: WorkspaceRef,
  before?: string,
  after?: string,
): AsyncGenerator<FileChange> {
  const snapshots = snapshotsOf(fs)
  if (!before || !after) return
  const rules = await gitignoreOf((path) => fs.open(workspace, path))
  for await (const change of snapshots.changes(workspace, before, after))
    if (!(await rules.ignores(change.path, false))) yield change
}

/** Adds the route that shows what a turn changed in the workspace. */
export function addTurnDiffRoute({ http, sessions, store, workspaces, fs }: Context): void {
  const slots = new FairSemaphore(SLOTS, { perTenant: SLOTS / 2 })

  async function* changesOf(session: SessionInfo, turn: number, signal: AbortSignal) {
    const found = await store.ask(session, GetTurnTrees, { session: refOf(session), turn })
    const [before, after] = [found?.before, found?.after].map(
      (tree) => requireRecorded(tree ?? null) ?? undefined,
    )
    if (!(fs instanceof BuiltInFileSystem))
      return yield* providerChanges(fs, workspaces.of(session), before, after)
    if (!found) return
    const trees = fs.committed.treesOf({ tenant: session.tenant, family: found.family }, signal)
    yield* trackedChanges(trees, before, after)
  }

  http.app.get(
    '/v1/sessions/:id/turns/:turn/diff',
    {
      schema: {
        summary: 'Get what a turn changed in the workspace',
        params: TurnParams,
        response: { 200: TurnDiff },
      },
    },
    async ({ identity: { tenant }, params: { id, turn } }, reply) => {
      const signal = http.signalOf(reply)
      const changes = changesOf(await sessions.get({ tenant, id }), turn, signal)
      const format = () => fullPatchOf(changes, MAX_PATCH_BYTES)
      return { patch: await slots.run(tenant, format, { signal }) }
    },
  )
}
