import { randomUUID } from 'node:crypto'
import { setImmediate as tick } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { Registry } from '@drover/kernel/scope'
import type { RuntimeContext } from '@drover/runtime/context'
import type { Scope, SessionInfo } from 'drover-harness/plugin'
import * as guest from './guest.ts'

export const service = 'tool-executor'
export const inject = [...guest.inject, 'roster']

/** Loads and unloads `guest` inside a running worker, and reports what is left. */
export function apply(ctx: RuntimeContext): void {
  setFlagsFromString('--expose-gc')
  const gc: () => void = runInNewContext('gc')
  const { tools, sessions, systemPrompt, llm, roster, root } = ctx
  const registries = [
    ...Object.values(tools.registry).filter((part) => part instanceof Registry),
    ...Object.values(systemPrompt.parts),
    sessions.projections,
    sessions.consumers,
  ]
  const counts = (scope?: Scope): number[] => [
    ...[...registries, llm.models.adapters].map((registry) => registry.list(scope).length),
    Object.values(root.events._hooks).flat().length,
    [...root.registry.values()].reduce((fibers, runtime) => fibers + runtime.fibers.length, 0),
  ]

  async function plugin(): Promise<number[]> {
    const fiber = ctx.plugin({ ...guest })
    await fiber.await()
    const loaded = counts()
    await fiber.dispose()
    return loaded
  }

  async function scope(): Promise<number[]> {
    const session: SessionInfo = {
      tenant: 'default',
      id: 'churn',
      uid: randomUUID(),
      agent: 'churned',
      workspace: { kind: 'own' },
    }
    const engagement = await roster.engage(session.agent, session)
    const loaded = counts(engagement.scope)
    engagement.release()
    return loaded
  }

  async function heap(): Promise<number> {
    for (let round = 0; round < 3; round++) await tick().then(() => gc())
    return process.memoryUsage().heapUsed
  }

  async function churn(cycle: () => Promise<number[]>): Promise<object> {
    const before = await heap().then(() => counts())
    // The first cycles compile code, which is not a leak.
    for (let count = 0; count < 200; count++) await cycle()
    const start = await heap()
    guest.states.length = 0
    let loaded: number[] = []
    for (let count = 0; count < 1000; count++) loaded = await cycle()
    const mine = guest.states.splice(0)
    const heapGrowth = (await heap()) - start
    return {
      before,
      loaded,
      after: counts(),
      heapGrowth,
      mounted: mine.length,
      retained: mine.filter((state) => state.deref()).length,
    }
  }

  ctx.on('service/request', ({ url }, response) => {
    if (!url?.startsWith('/churn/')) return false
    void churn(url.endsWith('scope') ? scope : plugin).then((report) =>
      response.end(JSON.stringify(report)),
    )
    return true
  })
}
