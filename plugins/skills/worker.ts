import { type Context, defineTool, ToolError } from '@drover/plugin'
import { z } from 'zod'
import { SkillLibrary } from './skill-library.ts'

export const inject = ['tools', 'fs', 'workspaceAccess']

export function apply({ tools, fs, workspaceAccess }: Context): void {
  tools.register(
    defineTool({
      name: 'skill',
      description:
        "Load the instructions of one of the workspace's skills. Do so before you start on a task that a skill describes.",
      input: z.object({ name: z.string().trim().min(1).max(200) }),
      isConcurrencySafe: true,
      idempotent: true,
      async execute({ name }, call) {
        const library = await workspaceAccess.read(
          call,
          async (workspace) => new SkillLibrary(fs, workspace),
        )
        const skills = await library.skills()
        const skill =
          skills.find((one) => one.name === name) ??
          skills.find((one) => one.name.toLowerCase() === name.toLowerCase())
        if (skill)
          return `The skill "${skill.name}". Its files are in ${skill.folder}, and its paths start there.\n\n${skill.body}`
        const known = `There is no skill "${name}". The skills are: ${skills.map((one) => one.name).join(', ') || 'none'}.`
        throw new ToolError(
          'SKILL_NOT_FOUND',
          [known, ...library.problems.map((problem) => `Not loaded: ${problem}`)].join('\n'),
        )
      },
    }),
  )
}
