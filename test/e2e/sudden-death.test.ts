import { method } from '@drover/contracts/rpc'
import { newAddress, queues, subjects } from '@drover/contracts/subjects'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { openBus, takeWakeUp } from '../fixture/bus.ts'
import { NatsClient } from '../fixture/nats.ts'
import { until } from '../fixture/processes.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

/** Every slow way to recover is turned off or out of reach, so only noticing the closed connection can pass these. */
describe('a peer that dies with a message in its hands', () => {
  const Anything = method()('llm-gateway', 'anything', z.any())
  let stack: Stack
  beforeAll(async () => {
    stack = await startStack({
      processes: [['api', 'session-store', 'llm-gateway', 'tool-executor']],
      patch: [{ id: 'overdue', disabled: true }],
    })
  })
  afterAll(() => stack?.stop())

  async function join(service: 'agent-loop' | 'llm-gateway') {
    const bus = await openBus(stack.servers.nats.url, service)
    onTestFinished(() => bus.close())
    return bus
  }

  async function diesAtItsFirstPing() {
    const address = newAddress('main', 'llm-gateway')
    const { nc } = await NatsClient.connect(stack.servers.nats.url)
    nc.subscribe(subjects.calls(address, '>'))
    nc.subscribe(subjects.ping(address), { callback: () => void nc.close() })
    await nc.flush()
    return address
  }

  test('fails a call as absent, and not as silent, though a ping was in flight', async () => {
    const bus = await join('agent-loop')
    await expect(bus.call(await diesAtItsFirstPing(), Anything, {}).result).rejects.toThrow(
      'is absent',
    )
  })

  test('answers the probe that was in flight as absent', async () => {
    const bus = await join('agent-loop')
    expect(await bus.probe(await diesAtItsFirstPing(), 30_000)).toBe('absent')
  })

  test('has the queued calls that it may have received sent again', async () => {
    const [loop, dying] = [await join('agent-loop'), await join('llm-gateway')]
    dying.join()
    await until(
      'both gateways to be known',
      () => loop.replicas('llm-gateway').members.length === 2,
    )
    const queue = { prefix: 'nowhere', consumer: 'nobody', ackWaitMs: 60_000 }
    let copies = 0
    loop.connection.subscribe('nowhere.>', () => copies++)
    const params = { session: { tenant: 'default', id: 'a', uid: 'a' } }
    loop.callQueued(queue, Anything, params, () => params).result.catch(() => {})
    await expect.poll(() => copies).toBe(1)
    await dying.connection.nc.close()
    await expect.poll(() => copies).toBe(2)
  })

  test('has the wake-up that it did not acknowledge sent to another loop', async () => {
    const { consumer } = queues.wake('main')
    const dying = await join('agent-loop')
    dying.join()
    const manager = await dying.jetStream()
    await manager.consumers.update('DROVER_WORK', consumer, { ack_wait: 3600e9 })
    const run = await stack.api.start('hello')
    await takeWakeUp(dying.connection.nc)
    await stack.start(['agent-loop'])
    await dying.connection.nc.close()
    expect((await stack.api.outcome(run.id)).text).toBe('You said: hello')
  })
})
