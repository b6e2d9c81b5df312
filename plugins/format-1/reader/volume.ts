/**
 * The old volume has a folder `<tenant>/<kind>/<name>` for each workspace, which holds:
 * - `files/`: the workspace itself, unless it is a user's directory.
 * - `objects/`: its snapshots, and `marks/<session>/<moment>`: when each was taken.
 * - `prepared` once its setup has run, and `preparing` while that is unfinished.
 */
import { existsSync } from 'node:fs'
import { glob, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { oldVolumeMethods } from '@drover/contracts/format-1'
import { GetWorkspace } from '@drover/contracts/workspaces'
import { type Context, FairSemaphore, z } from '@drover/plugin'
import { nameOf } from '@drover/workspace/committed-fs'
import { ignore } from '@drover/workspace/folder'
import { BuiltInFileSystem } from '@drover/workspace/local-fs'

export const Config = z.strictObject({
  isHere: z
    .boolean()
    .default(false)
    .describe(
      'Take DROVER_WORKSPACES for the volume of format 1 even though it has none of its folders. Old workspaces then start empty',
    ),
})

export const inject = ['rpc', 'workspaces', 'fs', 'objects', 'store']

/** Reads the workspaces of format 1 for session-store, if this replica sees their volume. */
export function apply(ctx: Context, { isHere }: z.infer<typeof Config>): void {
  const { rpc, workspaces, fs, objects, store, host } = ctx
  const { folder } = workspaces
  const methods = oldVolumeMethods(host.service)
  const find = (pattern: string) => Array.fromAsync(glob(pattern, { cwd: folder }))
  const readings = new FairSemaphore(4, { perTenant: 2 })

  rpc.serve(methods.inspect, async () => ({
    isRecognised: isHere || (await find('*/{sessions,named,host}/')).length > 0,
    isShared: !host.env.DROVER_OBJECTS_URL,
    secret: await readFile(join(folder, '.key/secret'), 'latin1').catch(ignore('ENOENT')),
  }))
  rpc.serve(methods.listShared, () => find('*/{named,host}/*/'))
  rpc.serve(methods.findAbsent, (keys) => keys.filter((key) => !existsSync(join(folder, key))))
  rpc.serve(methods.read, async (request, { signal }) => {
    if (!existsSync(join(folder, request.key))) return undefined
    const { readOldWorkspace } = await import('./workspace.ts')
    return readOldWorkspace({ folder, fs, objects, readings, signal }, request)
  })

  // The old snapshots of a shared workspace may hold what an erased session wrote. Opening the
  // workspace takes over those of its other sessions.
  ctx.on('workspace/remove', async (session) => {
    const workspace = workspaces.of(session)
    const inState = (name: string): string => join(workspace.state, name)
    if (session.workspace.kind === 'own' || !(fs instanceof BuiltInFileSystem)) return
    if (!existsSync(inState(`marks/${session.uid}`))) return
    await store.ask(undefined, GetWorkspace, nameOf(workspace))
    for (const name of ['latest', 'objects', 'marks'])
      await rm(inState(name), { recursive: true, force: true })
  })
}
