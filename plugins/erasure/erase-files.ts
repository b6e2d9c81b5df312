import type { Context } from '@deepseek-ai/cordis'
import { EraseFiles } from '@drover/contracts/erasure'
import { serve } from '@drover/runtime/serve'
import type {} from '@drover/workspace/workspaces'

export const inject = ['bus', 'workspaces']

/** session-store has no workspace volume, so it asks a service that has. */
export function apply(ctx: Context): void {
  const { workspaces, host } = ctx
  serve(ctx, EraseFiles[host.service as keyof typeof EraseFiles], (session) =>
    workspaces.remove(session),
  )
}
