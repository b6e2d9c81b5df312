import { messageOf } from '@drover/contracts/errors'
import {
  type Guidance,
  INSTRUCTIONS_FILE,
  READ_GUIDANCE,
  SKILL_TOOL,
} from '@drover/contracts/skills'
import type { Context, RequestContext } from '@drover/plugin'

export const inject = ['rpc']

const OPEN = '<workspace-guidance>'
const CLOSE = '</workspace-guidance>'
const HEADINGS = {
  instructions: `The workspace's ${INSTRUCTIONS_FILE} follows. The user's own words come before it.`,
  skills: 'Skills, which the skill tool loads:',
  manual: 'Some skills are not listed. If the user writes /name or $name, load that skill.',
  problems: 'These files could not be loaded. Tell the user if that matters:',
}
const TIMEOUT_MS = 5000
/** An agent that has none of these tools gets no guidance. */
const FILE_TOOLS = ['read', 'bash', 'grep', SKILL_TOOL]

function render(guidance: Guidance, canLoadSkills: boolean): string {
  const { instructions, skills, hasManualSkills, problems } = guidance
  const list = (heading: string, lines: string[]) =>
    lines.length > 0 && `${heading}\n${lines.map((line) => `- ${line}`).join('\n')}`
  const sections = [
    instructions &&
      `${HEADINGS.instructions} A folder may have one of its own: read that before you work there.\n\n${instructions}`,
    canLoadSkills &&
      list(
        HEADINGS.skills,
        skills.map(({ name, description }) => `${name}: ${description}`),
      ),
    canLoadSkills && hasManualSkills && HEADINGS.manual,
    list(HEADINGS.problems, problems),
  ].filter(Boolean)
  // A file's own text must not open or close the block.
  const body = sections.join('\n\n').replace(/<(?=\/?workspace-guidance>)/g, '&lt;')
  return body && `${OPEN}\n${body}\n${CLOSE}`
}

/**
 * The blocks in a prompt that `render` could have made. A mere mention of the tags does not count.
 */
function blocksIn(system: string): string[] {
  return system
    .split(`${OPEN}\n`)
    .slice(1)
    .flatMap((rest) => {
      const end = rest.indexOf(`\n${CLOSE}`)
      const isBlock =
        end >= 0 && Object.values(HEADINGS).some((heading) => rest.startsWith(heading))
      return isBlock ? `${OPEN}\n${rest.slice(0, end)}\n${CLOSE}` : []
    })
}

/**
 * The block that the model was last shown. It comes from the log, so any loop can repeat it without
 * reading the workspace. Blocks that the agent's own prompt quotes are skipped.
 */
function shown({ state: { header }, config }: RequestContext): string {
  return header?.system.includes(OPEN)
    ? (blocksIn(header.system)[blocksIn(config.system).length] ?? '')
    : ''
}

/**
 * Whether to read the workspace. Each turn reads it once, at its start. `setup` runs with the first
 * tool call, so the first turn of such an agent reads at each step until it finds something.
 */
function isDue({ agent, state, turn, step, attempt }: RequestContext, before: string): boolean {
  if (step > 1) return agent.setup !== undefined && turn.number === 1 && !before
  return attempt === 1 && !state.untouched
}

/**
 * Puts the workspace's AGENTS.md and the list of its skills in the system prompt, and so in the
 * log.
 */
export function apply(ctx: Context): void {
  const { rpc, log } = ctx
  const readers = Object.values(READ_GUIDANCE).map((method) => ({
    method,
    replicas: rpc.replicas(method.service),
  }))

  /**
   * Returns undefined if no service with the workspace answers in time. The turn then keeps its
   * previous guidance.
   */
  async function readGuidance({ session }: RequestContext): Promise<Guidance | undefined> {
    const live = () => readers.filter(({ replicas }) => replicas.members.length > 0)
    if (live().length === 0) await Promise.race(readers.map(({ replicas }) => replicas.discover()))
    for (const { method } of live()) {
      try {
        return await rpc.call(
          method,
          { session },
          { key: session.uid, retryForMs: 500, signal: AbortSignal.timeout(TIMEOUT_MS) },
        )
      } catch (error) {
        log.warn(
          { tenant: session.tenant, session: session.id },
          `${method.service} could not read the workspace's guidance: ${messageOf(error)}`,
        )
      }
    }
    return undefined
  }

  ctx.on('agent/request', (request, next) => {
    const { config } = request
    const before = shown(request)
    const has = (tool: string): boolean => config.tools.some(({ name }) => name === tool)
    const show = (text: string) => {
      if (text) config.system = `${config.system}\n\n${text}`.trimStart()
      return next()
    }
    if (!isDue(request, before)) return show(before)
    if (!FILE_TOOLS.some(has)) return next()
    return readGuidance(request).then((found) =>
      show(found ? render(found, has(SKILL_TOOL)) : before),
    )
  })
}
