import { CollectObjects, EraseFiles, GetRoots } from '@drover/contracts/erasure'
import type { Context } from '@drover/plugin'
import { BuiltInFileSystem } from '@drover/workspace/local-fs'
import type {} from '@drover/workspace/shared-objects'
import { Trees } from '@drover/workspace/trees'

export const inject = ['rpc', 'store', 'workspaces', 'objects']

/** Deletes erased files for session-store, which reaches neither volumes nor the object store. */
export function apply(ctx: Context): void {
  const { rpc, store, workspaces, objects, host } = ctx
  const service = host.service as keyof typeof EraseFiles
  rpc.serve(EraseFiles[service], (session) => workspaces.remove(session))
  rpc.serve(CollectObjects[service], async ({ scrub, ...family }, call) => {
    // Another provider of `fs` keeps the files elsewhere.
    if (!(ctx.get('fs') instanceof BuiltInFileSystem)) return
    const signal = AbortSignal.any([call.signal, host.stopping])
    const roots = () => store.ask(undefined, GetRoots, family, signal)
    await new Trees(objects, family, signal).collect(roots, { scrub })
  })
}
