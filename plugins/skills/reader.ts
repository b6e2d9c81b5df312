import { READ_GUIDANCE } from '@drover/contracts/skills'
import type { Context } from '@drover/plugin'
import { SkillLibrary } from './skill-library.ts'

export const inject = ['rpc', 'fs', 'workspaces']

/** Reads a workspace's AGENTS.md and skills for the loop, which has no access to the files. */
export function apply(ctx: Context): void {
  const { fs, workspaces, host } = ctx
  ctx.rpc.serve(
    READ_GUIDANCE[host.service === 'api' ? 'api' : 'tool-executor'],
    async ({ session }) => {
      const workspace = workspaces.of(session)
      return new SkillLibrary(fs, (await fs.freeze?.(workspace)) ?? workspace).guidance()
    },
  )
}
