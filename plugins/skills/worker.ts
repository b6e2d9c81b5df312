import { basename, join } from 'node:path/posix'
import { SKILL_TOOL } from '@drover/contracts/skills'
import {
  type Context,
  defineTool,
  type SessionInfo,
  type StoreClient,
  ToolError,
  textOf,
} from '@drover/plugin'
import { z } from 'zod'
import { fillIn } from './placeholders.ts'
import { type Skill, SkillLibrary } from './skill-library.ts'

export const inject = ['tools', 'fs', 'workspaceAccess', 'store']

/** Claude Code calls a skill by its folder's name, and Codex by the name in its file. */
const namesOf = ({ name, folder }: Skill): string[] =>
  [name, basename(folder.path)].map((one) => one.normalize().toLowerCase())

/** Whether a caller has written /name or $name. A subagent's prompt was written by a model. */
async function wasNamed(store: StoreClient, session: SessionInfo, skill: Skill): Promise<boolean> {
  if (session.parent) return false
  const names = namesOf(skill).map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'))
  const mention = new RegExp(`(?<![\\w./])[/$](${names.join('|')})(?![\\w/-])`, 'iu')
  for await (const page of store.pages(session, { types: ['user/message'] }))
    for (const { type, data } of page)
      if (type === 'user/message' && !data.source && mention.test(textOf(data.content))) return true
  return false
}

function notFound(name: string, skills: readonly Skill[], problems: readonly string[]): ToolError {
  const offered = skills.flatMap((skill) => (skill.isManual ? [] : skill.name))
  const known = `There is no skill "${name}". The skills are: ${offered.join(', ') || 'none'}.`
  return new ToolError(
    'SKILL_NOT_FOUND',
    [known, ...problems.map((problem) => `Not loaded: ${problem}`)].join('\n'),
  )
}

export function apply({ tools, fs, workspaceAccess, store }: Context): void {
  tools.register(
    defineTool({
      name: SKILL_TOOL,
      description:
        "Load the instructions of one of the workspace's skills. Do so before you start on a task that a skill describes.",
      input: z.object({
        name: z.string().trim().min(1).max(1000),
        args: z.string().max(16_384).nullish().describe('What the user wrote after /name'),
      }),
      isConcurrencySafe: true,
      earlierHashes: ['9dc25dad'],
      idempotent: true,
      usesWorkspace: true,
      changesOnlyFiles: () => true,
      execute: ({ name, args }, call) =>
        workspaceAccess.read(call, async (workspace) => {
          const library = new SkillLibrary(fs, workspace)
          const skills = await library.skills()
          const wanted = name.replace(/^[/$]/, '').normalize().toLowerCase()
          const skill =
            skills.find((one) => one.name === name) ??
            skills.find((one) => namesOf(one)[0] === wanted) ??
            skills.find((one) => namesOf(one)[1] === wanted)
          if (!skill) throw notFound(name, skills, library.problems)
          if (skill.isManual && !(await wasNamed(store, call.session, skill)))
            throw new ToolError(
              'DENIED',
              `Only the user may start this skill, by writing /${skill.name}. Do not do its steps another way.`,
            )
          const root = call.sandbox.mode === 'none' ? '.' : workspace.mount
          const variables = new Map([
            ['CLAUDE_SKILL_DIR', join(root, skill.folder.path)],
            ['CLAUDE_PROJECT_DIR', root],
            ['CLAUDE_SESSION_ID', call.session.id],
          ])
          const body = fillIn(
            { ...skill, body: await library.bodyOf(skill) },
            args ?? '',
            variables,
          )
          return `The skill "${skill.name}". Its files are in ${skill.folder.path}, and its paths start there.\n\n${body}`
        }),
    }),
  )
}
