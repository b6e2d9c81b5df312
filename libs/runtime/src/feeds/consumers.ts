import { setTimeout as sleep } from 'node:timers/promises'
import { every, type PeriodicTask } from '@drover/bus/every'
import type { Feed } from '@drover/contracts/feeds'
import { appliesTo } from '@drover/kernel/hooks'
import type { Scope } from '@drover/kernel/scope'
import { type Consumer, runPeriodically } from '@drover/plugin'
import type { RuntimeContext } from '../context.ts'
import { FeedReader, type OpenConsumer } from './reader.ts'

const POLL_MS = 250
/**
 * The timeout of each step of a drain: delivering the committed events, then reporting progress.
 */
const LAST_ROUND_MS = 1000

export const inject = ['store', 'sessions', 'roster']

/** Runs the durable consumers of this service's plugins. With none, it never calls the store. */
export function apply(ctx: RuntimeContext): void {
  const { store, sessions, roster, host, log } = ctx
  const running = new Map<string, { reader: FeedReader; polling: PeriodicTask; synced: boolean }>()
  const abortHandlers = new AbortController()

  /**
   * The consumers that were registered in exactly this scope. A row's `session/event` listeners
   * form one consumer, named after the service and the row.
   */
  function consumersIn(scope: Scope | undefined): Consumer[] {
    const hooks = host.hooks.registeredIn('session/event', scope)
    const listening = [...Map.groupBy(hooks, (hook) => `${host.service}/${hook.ctx.row.id}`)].map(
      ([name, listeners]): Consumer => ({
        name,
        async handle(event, delivery) {
          for (const { callback } of listeners)
            if (appliesTo(callback, event)) await callback(event, delivery)
        },
      }),
    )
    return [...sessions.consumers.own(scope), ...listening]
  }

  function start({ name, from = 'start' }: Consumer, agent?: string): void {
    const feed: Feed = { name: agent ? `${agent}:${name}` : name, agent, from }
    if (running.has(feed.name) || host.stopping.aborted) return
    const find = (scope?: Scope): Consumer | undefined =>
      consumersIn(scope).find((consumer) => consumer.name === name)
    const open: OpenConsumer = async (session) => {
      if (!agent) return { consumer: find(), release() {} }
      const { scope, release } = await roster.mount(agent, session)
      return { consumer: find(scope), release }
    }
    const reader = new FeedReader(feed, open, store, log)
    const polling = every(POLL_MS, `the consumer "${feed.name}"`, log, async () => {
      const more = await reader.sync(abortHandlers.signal, host.stopping)
      entry.synced = true
      if (more) void reader.settled().then(polling.runNow)
      if (agent || find()) return
      running.delete(feed.name)
      reader.stop()
      void polling.stop()
    })
    const entry = { reader, polling, synced: false }
    running.set(feed.name, entry)
  }

  const startNew = (): void => {
    for (const consumer of consumersIn(undefined)) start(consumer)
  }
  runPeriodically(ctx, 1000, 'the search for new consumers', async () => startNew())
  ctx.on('service/start', async () => {
    startNew()
    // Mounting each agent's plugins here also makes a broken one fail the service's start, instead
    // of every turn of that agent.
    for (const { name } of roster.list()) {
      const { scope, release } = await roster.engage(name)
      if (scope) for (const consumer of consumersIn(scope)) start(consumer, name)
      release()
    }
  })
  // A consumer that starts from `now` would miss events that are accepted before it is registered.
  ctx.on('service/ready', () =>
    running.values().every(({ synced }) => synced)
      ? undefined
      : 'its consumers are not registered yet',
  )

  ctx.on('service/drain', async (deadline) => {
    deadline.addEventListener('abort', () => abortHandlers.abort())
    const finishing = [...running.values()].map(async ({ reader, polling }) => {
      const withTimeout = (work: Promise<unknown>) =>
        Promise.race([work.catch(() => {}), sleep(LAST_ROUND_MS, 0, { ref: false })])
      const sync = () => reader.sync(abortHandlers.signal, AbortSignal.timeout(LAST_ROUND_MS))
      await withTimeout(
        polling
          .stop()
          .then(() => reader.settled())
          .then(sync)
          .then(() => reader.settled()),
      )
      reader.stop()
      await reader.settled()
      await withTimeout(sync())
    })
    await Promise.all(finishing)
  })
  ctx.effect(() => () => {
    abortHandlers.abort()
    for (const { reader, polling } of running.values()) {
      reader.stop()
      void polling.stop()
    }
  })
}
