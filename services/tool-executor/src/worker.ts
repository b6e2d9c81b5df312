import type { Context } from '@deepseek-ai/cordis'
import type { Delivery, Taker } from '@drover/bus/taker'
import { hasCode, parseOrThrow } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import { refOf } from '@drover/contracts/sessions'
import { GetToolWork, PublishCatalog } from '@drover/contracts/store'
import { queues } from '@drover/contracts/subjects'
import { AbortCall, type ToolDispatch } from '@drover/contracts/work'
import { chore, serve } from '@drover/plugin/serve'
import { ToolError } from '@drover/plugin/tool'
import { z } from 'zod'
import { catalogs, describe } from './catalog.ts'
import { errorResult, Pipeline } from './pipeline.ts'
import { Policy } from './policy.ts'
import { Running } from './running.ts'

export const inject = ['bus', 'store', 'roster', 'tools']

export const Config = z.strictObject({
  pools: z
    .array(Id)
    .min(1)
    .optional()
    .describe('The pools to serve. By default DROVER_POOL or, without that, every pool that the tree names'),
  slots: z.int().positive().default(64).describe('Calls that one worker runs at once, in each of its pools'),
})

/** During a rollout, a call made against another version of its tool is offered to this many workers. */
const MAX_HAND_BACKS = 6
const HAND_BACK_MS = 100
/** A dispatch older than this has waited on its queue. */
const FRESH_MS = 250

/** Publishes this worker's tools, and runs the calls on its pools' queues. */
export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  const { bus, store, roster, host } = ctx
  const { registry } = ctx.tools
  const { DROVER_POOL } = host.env
  const chosen = config.pools ?? (DROVER_POOL ? [parseOrThrow(Id, DROVER_POOL, 'INVALID_CONFIG', 'DROVER_POOL')] : undefined)
  const takers = new Map<string, Taker>()
  const calls = new Set<Running>()
  /** The slot that a cancel frees may go to the next call of the same turn. */
  let abortedAt = 0

  async function run(running: Running, delivery: Delivery): Promise<void> {
    const { session, call } = running.work
    const engagement = await roster.engage(session.agent, session)
    const lineage = [engagement]
    try {
      for (const ancestor of new Set(session.parent?.agents)) {
        if (ancestor !== session.agent) lineage.unshift(await roster.engage(ancestor, session))
      }
      const tool = registry.find(call.data.name, engagement.scope)
      if (call.data.hash !== undefined && (!tool || describe(tool).hash !== call.data.hash)) {
        if (delivery.count <= MAX_HAND_BACKS) return delivery.handBack(HAND_BACK_MS)
        throw new ToolError(
          'TOOL_CHANGED',
          `The tool ${call.data.name} was changed or removed after this call was made, so it was not run.`,
        )
      }
      running.begin()
      await new Pipeline(running, tool, engagement, new Policy(host.hooks, registry, lineage), host).run()
    } finally {
      for (const { release } of lineage) release()
    }
  }

  async function handle(delivery: Delivery): Promise<void> {
    const dispatch = delivery.json<ToolDispatch>()
    const call = { session: refOf(dispatch.session), callId: 'call' in dispatch ? dispatch.call.data.callId : dispatch.callId }
    // A call that has waited, or is redelivered, may have been closed since: by a cancel, or because it kills its workers.
    const isFresh =
      'call' in dispatch && delivery.count === 1 && Date.parse(dispatch.call.time) > Math.max(abortedAt, Date.now() - FRESH_MS)
    const work = isFresh ? dispatch : await store.ask(call.session, GetToolWork, call)
    if (!work) return
    const running = new Running(work, delivery, bus, store)
    calls.add(running)
    try {
      await run(running, delivery)
    } catch (error) {
      if (!hasCode(error, 'UNAVAILABLE')) await running.close(errorResult(error))
    } finally {
      running.end()
      calls.delete(running)
    }
  }

  serve(ctx, AbortCall, ({ session, callId }) => {
    abortedAt = Date.now()
    for (const running of calls) {
      if (running.work.session.uid === session.uid && running.work.call.data.callId === callId)
        running.abort(new ToolError('CANCELLED', 'The call was cancelled.'))
    }
  })

  let published: string | undefined
  const version = (): string => `${registry.definitions.version} ${registry.restrictions.version}`
  // An agent's plugin that cannot start must fail the worker's start, not each of that agent's calls.
  ctx.on('service/start', async () => void (await catalogs(registry, roster, [])))
  ctx.on('service/ready', () => (published ? undefined : 'its tools are not published yet'))
  chore(ctx, 250, 'the publishing of tools', async () => {
    const publishing = version()
    if (publishing === published) return
    for (const catalog of await catalogs(registry, roster, chosen ?? [])) {
      const { pool } = catalog
      if (chosen && !chosen.includes(pool)) continue
      await store.ask(undefined, PublishCatalog, catalog, host.stopping)
      if (!takers.has(pool) && !host.stopping.aborted)
        takers.set(pool, bus.take({ queue: queues.tools(host.lane, pool), slots: config.slots, handle }))
    }
    published = publishing
  })

  ctx.on('service/drain', async (deadline) => {
    deadline.addEventListener('abort', () => {
      for (const running of calls) {
        running.givenUp = true
        running.abort(
          new ToolError(
            'TOOL_OUTCOME_UNKNOWN',
            'The worker was shut down while it ran this call. It may have taken effect in part: check before you repeat it.',
          ),
        )
      }
    })
    await Promise.all([...takers.values()].map((taker) => taker.stop()))
  })
}
