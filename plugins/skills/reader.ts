import type { Context } from '@deepseek-ai/cordis'
import { READ_GUIDANCE } from '@drover/contracts/guidance'
import { serve } from '@drover/runtime/serve'
import type {} from '@drover/workspace/workspaces'
import { SkillLibrary } from './skill-library.ts'

export const inject = ['bus', 'fs', 'workspaces']

/** Reads workspaces' guidance for the loop. */
export function apply(ctx: Context): void {
  const { fs, workspaces, host } = ctx
  serve(ctx, READ_GUIDANCE[host.service === 'api' ? 'api' : 'tool-executor'], ({ session }) =>
    new SkillLibrary(fs, workspaces.of(session)).guidance(),
  )
}
