import { SERVICES, type ServiceName } from '@drover/contracts/ids'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { takeWakeUp } from '../fixture/bus.ts'
import {
  expectInvariants,
  patch,
  script,
  stalled,
  startStalled,
  startTool,
} from '../fixture/mid-turn.ts'
import { play } from '../fixture/model.ts'
import { NatsClient } from '../fixture/nats.ts'
import { until } from '../fixture/processes.ts'
import { APART, type Stack, startStack } from '../fixture/stack.ts'

describe('a turn finishes when a service is lost', () => {
  let stack: Stack
  beforeAll(async () => {
    stack = await startStack({ processes: APART, patch, script })
  })
  afterAll(() => stack?.stop())

  /** Starts a second replica of each, and returns the first ones. */
  async function reinforce(...services: ServiceName[]) {
    const first = services.map((service) => stack.replica(service))
    await stack.start(...services.map((service) => [service]))
    return first
  }

  test.each(['agent-loop', 'llm-gateway', 'session-store'] as const)(
    'kill -9 of its %s',
    async (service) => {
      const [reply, tool] = [await startStalled(stack, service), await startTool(stack, service)]
      const waiting = stack.api.run(play(['effect', { text: service, gate: service }]), {
        id: tool.id,
      })
      await (await reinforce(service))[0]!.kill()
      stack.open(service)
      expect(await waiting).toMatchObject({ reason: 'completed', text: service })
      // The store has no part in a model call, so that one goes on.
      if (service === 'session-store')
        await stack.api.ok('POST', `/v1/sessions/${reply.session}/cancel`)
      const expected =
        service === 'session-store'
          ? { reason: 'cancelled', text: 'Void' }
          : { text: `You said: stall ${service}` }
      expect(await stack.api.outcome(reply.id)).toMatchObject(expected)
      await expectInvariants(stack, tool)
    },
  )

  test('a freeze of everything but the API, and the thaw changes nothing', async () => {
    const runs = [
      await startStalled(stack, 'frozen'),
      await startTool(stack, 'unknown'),
      await startTool(stack, 'again', 'idempotent_effect'),
    ]
    const frozen = await reinforce('agent-loop', 'llm-gateway', 'session-store', 'tool-executor')
    for (const replica of frozen) replica.signal('SIGSTOP')
    stack.open('again')
    stack.open('unknown')
    const outcomes = await Promise.all(runs.map(({ id }) => stack.api.outcome(id)))
    expect(outcomes.map(({ text }) => text)).toEqual([
      'You said: stall frozen',
      expect.stringMatching(/^TOOL_OUTCOME_UNKNOWN/),
      'again',
    ])
    const logs = () => Promise.all(runs.map(({ session }) => stack.api.events(session)))
    const before = await logs()
    stalled.get('stall frozen')!()
    // A drain ends only once the process has said all that it had to say.
    expect(await Promise.all(frozen.map((replica) => replica.kill('SIGTERM')))).toEqual([
      0, 0, 0, 0,
    ])
    expect(await logs()).toEqual(before)
    expect(stack.effects().filter((line) => line === 'again')).toHaveLength(2)
    await expectInvariants(stack, ...runs)
  })

  test('SIGTERM of every service, with its tool finished and its SSE client told to resume', async () => {
    const run = await startTool(stack, 'drained')
    const first = await stack.api.follow(run.session)
    await until('the claim', () => first.items.some(({ type }) => type === 'tool/start'))
    const old = SERVICES.map((service) => stack.replica(service))
    const worker = stack.replica('tool-executor')
    await stack.start(SERVICES)
    worker.signal('SIGTERM')
    expect(
      await Promise.all(
        old.flatMap((replica) => (replica === worker ? [] : replica.kill('SIGTERM'))),
      ),
    ).toEqual([0, 0, 0, 0])
    await first.ended
    expect(await (await fetch(`${worker.url}/readyz`)).text()).toContain('draining')
    expect(await (await fetch(`${worker.url}/v1/sessions`)).json()).toMatchObject({
      status: 503,
      code: 'UNAVAILABLE',
    })
    const second = await stack.api.follow(run.session, {
      'last-event-id': first.items.findLast(({ id }) => id).id,
    })
    stack.open('drained')
    expect(await worker.exited).toBe(0)
    await until('the end', () => second.items.some(({ type }) => type === 'turn/end'))
    const events = [...first.items, ...second.items].flatMap(({ id, ...event }) =>
      id ? event : [],
    )
    expect(events).toEqual(await stack.api.events(run.session))
    expect((await stack.api.outcome(run.id)).text).toBe('drained')
  })

  test('with an error, if it kills each loop that takes it up', async () => {
    const bus = await NatsClient.connect(stack.servers.nats.url)
    await stack.replica('api').kill()
    await stack.start(SERVICES.filter((service) => service !== 'agent-loop'))
    const run = await stack.api.start('poison')
    for (let deliveries = 0; deliveries < 12; deliveries++)
      (await takeWakeUp(bus.nc)).respond('-NAK')
    await bus.nc.drain()
    await stack.start(['agent-loop'])
    expect(await stack.api.outcome(run.id)).toMatchObject({
      reason: 'error',
      error: { message: expect.stringContaining('died') },
    })
  })
})
