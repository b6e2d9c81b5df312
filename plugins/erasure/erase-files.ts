import { EraseFiles } from '@drover/contracts/erasure'
import type { Context } from '@drover/plugin'

export const inject = ['rpc', 'workspaces']

/** Removes an erased session's files for session-store, which has no workspace volume. */
export function apply({ rpc, workspaces, host }: Context): void {
  rpc.serve(EraseFiles[host.service as keyof typeof EraseFiles], (session) =>
    workspaces.remove(session),
  )
}
