import type { Context } from '@deepseek-ai/cordis'
import type { Consumer, Delivery, WaitOutsideSlot } from '@drover/bus/consumer'
import { hasCode, messageOf, parseOrThrow } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import { PublishCatalog } from '@drover/contracts/store'
import { queues } from '@drover/contracts/subjects'
import {
  AbortCall,
  ExchangeTicket,
  FindMissingCalls,
  FRESH_DISPATCH_MS,
  GetToolWork,
  type ToolDispatch,
  type ToolWork,
} from '@drover/contracts/work'
import { ToolError } from '@drover/plugin/tool'
import { runPeriodically, serve } from '@drover/runtime/serve'
import { z } from 'zod'
import { catalogs, describe } from './catalog.ts'
import { errorResult, Pipeline, refusalOf } from './pipeline.ts'
import { Policy } from './policy.ts'
import { Running } from './running.ts'

export const inject = ['bus', 'store', 'roster', 'tools']

export const Config = z.strictObject({
  pools: z
    .array(Id)
    .min(1)
    .optional()
    .describe(
      'The pools to serve. By default DROVER_POOL or, without that, every pool that the tree names',
    ),
  slots: z
    .int()
    .positive()
    .default(64)
    .describe('Calls that one worker runs at once, in each of its pools'),
})

/** During a rollout, a call made against another version of its tool is offered to this many workers. */
const MAX_HAND_BACKS = 6
const HAND_BACK_MS = 100

/** Publishes this worker's tools, and runs the calls on its pools' queues. */
export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  const { bus, store, roster, host } = ctx
  const { registry } = ctx.tools
  const { DROVER_POOL } = host.env
  const chosen =
    config.pools ??
    (DROVER_POOL ? [parseOrThrow(Id, DROVER_POOL, 'INVALID_CONFIG', 'DROVER_POOL')] : undefined)
  const consumers = new Map<string, Consumer>()
  const calls = new Set<Running>()
  /** The slot that a cancel frees may go to the next call of the same turn. */
  let abortedAt = 0

  async function run(running: Running, delivery: Delivery): Promise<void> {
    const { session, call, answer } = running.work
    const engagement = await roster.engage(session.agent, session)
    const lineage = [engagement]
    try {
      for (const ancestor of new Set(session.parent?.agents)) {
        if (ancestor !== session.agent) lineage.unshift(await roster.engage(ancestor, session))
      }
      const tool = registry.find(call.data.name, engagement.scope)
      if (call.data.hash !== undefined && (!tool || describe(tool).hash !== call.data.hash)) {
        if (delivery.count <= MAX_HAND_BACKS) return delivery.handBack(HAND_BACK_MS)
        // A call that has its answer has run. Any worker can pass the answer on.
        const changed = new ToolError(
          'TOOL_CHANGED',
          `The tool ${call.data.name} was changed or removed after this call was made, so it was not run.`,
        )
        if (!answer) return void (await running.close(refusalOf(changed, running.work, tool)))
      }
      if (!(await running.begin(tool))) return
      await new Pipeline(
        running,
        tool,
        engagement,
        new Policy(host.hooks, registry, lineage),
        host,
      ).run()
    } finally {
      for (const { release } of lineage) release()
    }
  }

  /** During a rollout, another worker has the agent or soon will. Returns the error if no replica has it any longer. */
  async function leaveForAnother({ session }: ToolWork, delivery: Delivery): Promise<unknown> {
    try {
      await roster.locate(session)
    } catch (error) {
      return error
    }
    // After the last hand-back it leaves the queue, and the store sends it again in a few seconds.
    if (delivery.count <= MAX_HAND_BACKS) delivery.handBack(HAND_BACK_MS)
    return undefined
  }

  /**
   * Runs a dispatch's call. If it has waited, or its call is already another worker's, the dispatch is only a
   * ticket for the slot, and the store says whose turn it is.
   */
  async function handle(
    pool: string,
    delivery: Delivery,
    waitOutsideSlot: WaitOutsideSlot,
  ): Promise<void> {
    const { work: sent, ...ticket } = delivery.json<ToolDispatch>()
    const exchange = (): Promise<ToolWork | null> =>
      bus.ask(ExchangeTicket, { pool, ticket }, { key: pool })
    let work: ToolWork | null = null
    if (Date.now() - ticket.queuedAt <= FRESH_DISPATCH_MS) {
      // A call that is redelivered, or older than a cancel, may have been closed since.
      const isCurrent = sent && delivery.count === 1 && ticket.queuedAt > abortedAt
      work = isCurrent ? sent : await store.ask(ticket.session, GetToolWork, ticket)
    }
    work ??= await exchange()
    while (work && !(await attempt(work, delivery, waitOutsideSlot)) && !host.stopping.aborted)
      work = await exchange()
  }

  /** False if the call turned out not to be this delivery's, before its body ran. */
  async function attempt(
    work: ToolWork,
    delivery: Delivery,
    waitOutsideSlot: WaitOutsideSlot,
  ): Promise<boolean> {
    const running = new Running(work, { delivery, waitOutsideSlot }, bus, store)
    calls.add(running)
    try {
      await run(running, delivery)
    } catch (error) {
      const failure = hasCode(error, 'AGENT_NOT_FOUND')
        ? await leaveForAnother(work, delivery)
        : error
      if (failure && !hasCode(failure, 'UNAVAILABLE')) await running.close(errorResult(failure))
    } finally {
      running.end()
      calls.delete(running)
    }
    return !running.refused
  }

  serve(ctx, AbortCall, ({ session, callId }) => {
    abortedAt = Date.now()
    for (const running of calls) {
      if (running.work.session.uid === session.uid && running.work.call.data.callId === callId)
        running.abort(new ToolError('CANCELLED', 'The call was cancelled.'))
    }
  })

  serve(ctx, FindMissingCalls, ({ tokens }) => {
    const known = new Set([...calls].map(({ token }) => token))
    return tokens.filter((token) => !known.has(token))
  })

  function consume(pool: string): Consumer {
    return bus.take({
      queue: queues.tools(host.lane, pool),
      slots: config.slots,
      handle: (...taken) => handle(pool, ...taken),
    })
  }

  let published: string | undefined
  let refusal: string | undefined
  const version = (): string => `${registry.definitions.version} ${registry.restrictions.version}`
  // An agent's plugin that cannot start must fail the worker's start, not each of that agent's calls.
  ctx.on('service/start', async () => void (await catalogs(registry, roster, [])))
  ctx.on(
    'service/ready',
    () => refusal ?? (published ? undefined : 'its tools are not published yet'),
  )
  runPeriodically(ctx, 250, 'the publishing of tools', async () => {
    const publishing = version()
    if (publishing === published) return
    for (const catalog of await catalogs(registry, roster, chosen ?? [])) {
      const { pool } = catalog
      if (chosen && !chosen.includes(pool)) continue
      await store.ask(undefined, PublishCatalog, catalog, host.stopping).catch((cause: unknown) => {
        refusal = `session-store refused the tools of the pool "${pool}": ${messageOf(cause)}`
        throw new Error(refusal, { cause })
      })
      if (!consumers.has(pool) && !host.stopping.aborted) consumers.set(pool, consume(pool))
    }
    published = publishing
    refusal = undefined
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
    await Promise.all([...consumers.values()].map((consumer) => consumer.stop()))
  })
}
