import { type Agent, type Context, isGranted } from '@drover/plugin'
import { WORKSPACE_MOUNT } from '@drover/workspace/workspaces'

/** The text that depends only on the agent. Empty if the agent has no file or shell tool. */
function rulesOf(agent: Agent): string {
  const has = (name: string): boolean => isGranted(agent, { name })
  if (!['bash', 'read', 'write', 'edit', 'glob', 'grep'].some(has)) return ''
  const { mode, network } = agent.sandbox
  const reach =
    network.length > 0
      ? `can reach only these hosts, through an HTTP proxy: ${network.join(', ')}`
      : 'have no network'
  return [
    'Paths are relative to it, and the file tools reach nothing outside it.',
    mode === 'read-only' && 'It is read-only for you.',
    mode !== 'read-only' &&
      has('edit') &&
      'Read a file before you change it, and check your changes when you can.',
    mode !== 'none' &&
      has('bash') &&
      `Commands run in a sandbox and ${reach}. Say so if that stops you: do not try to get round it.`,
  ]
    .filter(Boolean)
    .join(' ')
}

export const inject = ['systemPrompt']

/** Describes the workspace to a model that has a file or shell tool. */
export function apply(ctx: Context): void {
  const known = new WeakMap<Agent, string>()
  ctx.systemPrompt.section({
    name: 'workspace',
    order: 50,
    text({ agent, session: { workspace, rerun } }) {
      const rules = known.get(agent) ?? rulesOf(agent)
      known.set(agent, rules)
      if (!rules) return undefined
      if (workspace.kind === 'host')
        return `Your workspace is the user's own directory, ${workspace.path}. ${rules}`
      const where =
        agent.sandbox.mode === 'none' ? 'the directory in which commands start' : WORKSPACE_MOUNT
      const isShared = workspace.kind === 'named' || rerun?.shared
      return `Your workspace is ${where}${isShared ? ', which other sessions share' : ''}. ${rules}`
    },
  })
}
