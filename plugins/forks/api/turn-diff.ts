import { hasCode } from '@drover/contracts/errors'
import { GetTurnTrees, TurnDiff, TurnParams } from '@drover/contracts/forks'
import { refOf, type SessionInfo } from '@drover/contracts/sessions'
import {
  type Context,
  DroverError,
  FairSemaphore,
  type FileChange,
  type FileSystem,
  type OpenFile,
  type Snapshots,
  type WorkspaceRef,
} from '@drover/plugin'
import type {} from '@drover/plugin/http'
import { BuiltInFileSystem } from '@drover/workspace/local-fs'
import { fullPatchOf } from '@drover/workspace/patch'
import { readWhole } from '@drover/workspace/read-whole'
import type { Trees } from '@drover/workspace/trees'
import { requireRecorded } from '@drover/workspace/unrecorded'

const MAX_PATCH_BYTES = 32 * 2 ** 20
/** How many patches are built at once, which bounds their memory. */
const SLOTS = 4
/** A larger `.gitignore` is not applied. */
const MAX_RULES_BYTES = 256 * 1024

/** The snapshots of a provider of `fs`. Throws if it takes none. */
export function snapshotsOf({ snapshots }: FileSystem): Snapshots {
  if (snapshots) return snapshots
  throw new DroverError('CONFLICT', 'this deployment takes no snapshots of workspaces')
}

/** Takes each `.gitignore` from the first source that has it. */
async function gitignoreOf(...sources: ((path: string) => Promise<OpenFile>)[]) {
  const { GitIgnore } = await import('@drover/workspace/gitignore')
  return new GitIgnore(async (path) => {
    for (const open of sources) {
      const file = await open(path).catch((error: unknown) => {
        const codes = ['FILE_NOT_FOUND', 'FORBIDDEN', 'INVALID_REQUEST'] as const
        if (!codes.some((code) => hasCode(error, code))) throw error
      })
      if (file) return readWhole(file, MAX_RULES_BYTES)
    }
    return undefined
  })
}

/** A `.gitignore` that the turn deleted still applies, as when it deletes a whole project. */
async function* treeChanges(trees: Trees, before?: string, after?: string) {
  const rules = await gitignoreOf(
    (path) => trees.open(after, path),
    (path) => trees.open(before, path),
  )
  yield* trees.changes(before, after, (path, isFolder) => rules.ignores(path, isFolder))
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
    yield* treeChanges(trees, before, after)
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
