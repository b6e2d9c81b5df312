import type { CallerTool } from '@drover/contracts/calls'
import { DroverError, hasCode } from '@drover/contracts/errors'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Catalog } from '@drover/contracts/tools'
import { checkSchema, isGrantedToCaller } from '@drover/plugin'
import type { StoreContext } from '../log/journal.ts'

/** The catalogs are read again after this long, in case the notice of a change was lost. */
const CATALOG_MS = 3000

/** Throws unless a caller may give these tools to this session. */
export type CallerToolCheck = (session: SessionInfo, tools: readonly CallerTool[]) => Promise<void>

export function callerToolCheck(ctx: StoreContext): CallerToolCheck {
  const { bus, persistence, roster } = ctx
  let cached: { catalogs: Catalog[]; until: number } | undefined
  ctx.effect(() =>
    bus.onCatalogChange(() => {
      cached = undefined
    }),
  )

  async function refuseRegistered({ agent }: SessionInfo, tools: readonly CallerTool[]) {
    if (!cached || cached.until < Date.now())
      cached = { catalogs: await persistence.catalogs(), until: Date.now() + CATALOG_MS }
    const names = new Set(tools.map(({ name }) => name))
    const taken = cached.catalogs
      .flatMap((catalog) => catalog.tools)
      .find((tool) => names.has(tool.name) && (tool.agent ?? agent) === agent)
    if (taken)
      throw new DroverError(
        'INVALID_REQUEST',
        `tools: "${taken.name}" is the name of a registered tool. Give yours another name`,
      )
  }

  async function refuseForbidden(session: SessionInfo, tools: readonly CallerTool[]) {
    // During a rollout this replica may lack the agent. The loop and the worker still apply it.
    const engagement = await roster
      .engage(session.agent, session)
      .catch((error) => (hasCode(error, 'AGENT_NOT_FOUND') ? undefined : Promise.reject(error)))
    if (!engagement) return
    engagement.release()
    const { agent } = engagement
    const forbidden = tools.find(({ name }) => !isGrantedToCaller(agent, name))
    if (forbidden)
      throw new DroverError(
        'FORBIDDEN',
        `tools: the agent "${agent.stored?.name ?? agent.name}" does not let a caller give it "${forbidden.name}". See its callerTools.allow and tools.deny`,
      )
  }

  return async (session, tools) => {
    await refuseRegistered(session, tools)
    await refuseForbidden(session, tools)
    for (const [at, { inputSchema }] of tools.entries())
      await checkSchema(inputSchema, session.tenant, `tools[${at}].inputSchema`)
  }
}
