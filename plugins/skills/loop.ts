import type { Context } from '@deepseek-ai/cordis'
import { messageOf } from '@drover/contracts/errors'
import { type Guidance, INSTRUCTIONS_FILE, READ_GUIDANCE } from '@drover/contracts/guidance'
import type { RequestContext } from '@drover/plugin/turn'
import type {} from '@drover/runtime/bus'

export const inject = ['bus']

const OPEN = '<workspace-guidance>'
const CLOSE = '</workspace-guidance>'
const HEADINGS = {
  instructions: `The workspace's ${INSTRUCTIONS_FILE} follows. The user's own words come before it.`,
  skills: 'Skills, which the skill tool loads:',
  problems: 'These files could not be loaded. Tell the user if that matters:',
}
const PATIENCE_MS = 5000
/** An agent with none of these has no business with the workspace's files. */
const FILE_TOOLS = ['read', 'bash', 'grep', 'skill']
/** The log of a new session at its first request: created, a message, the turn, the step, and the message claimed. */
const FIRST_REQUEST_HEAD = 5

function render({ instructions, skills, problems }: Guidance, canLoadSkills: boolean): string {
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
    list(HEADINGS.problems, problems),
  ].filter(Boolean)
  // A file's own text must not open or close the block.
  const body = sections.join('\n\n').replace(/<(?=\/?workspace-guidance>)/g, '&lt;')
  return body && `${OPEN}\n${body}\n${CLOSE}`
}

/** The blocks that `render` could have made. A mere mention of the tags is not one. */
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

/** The log holds what the model was last shown, so any loop can show the same without another look. The agent's prompt may quote a block. */
function shown({ state: { header }, config }: RequestContext): string {
  return header?.system.includes(OPEN)
    ? (blocksIn(header.system)[blocksIn(config.system).length] ?? '')
    : ''
}

/** A turn looks once, as it starts. `setup` runs with the first tool call, so the turn that has it looks until it finds something. */
function isDue(
  { session, agent, state, turn, step, attempt }: RequestContext,
  before: string,
): boolean {
  if (step > 1) return agent.setup !== undefined && turn.number === 1 && !before
  return attempt === 1 && (session.workspace.kind !== 'own' || state.head > FIRST_REQUEST_HEAD)
}

/** Puts the workspace's AGENTS.md and the list of its skills in the system prompt, and so in the log. */
export function apply(ctx: Context): void {
  const { bus, log } = ctx
  const readers = Object.values(READ_GUIDANCE).map((method) => ({
    method,
    roster: bus.replicas(method.service),
  }))

  /** Undefined if no service that has the workspaces answers in time. The turn goes on with what it had. */
  async function look({ session }: RequestContext): Promise<Guidance | undefined> {
    const live = () => readers.filter(({ roster }) => roster.members.length > 0)
    if (live().length === 0) await Promise.race(readers.map(({ roster }) => roster.arrival()))
    for (const { method } of live()) {
      try {
        return await bus.ask(
          method,
          { session },
          { key: session.uid, patienceMs: 500, signal: AbortSignal.timeout(PATIENCE_MS) },
        )
      } catch (error) {
        log.warn(
          { tenant: session.tenant, session: session.id },
          `${method.service} did not read the workspace: ${messageOf(error)}`,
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
    return look(request).then((found) => show(found ? render(found, has('skill')) : before))
  })
}
