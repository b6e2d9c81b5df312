import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { openBus } from '../fixture/bus.ts'
import { type Server, startNats } from '../fixture/servers.ts'

const dir = mkdtempSync(join(tmpdir(), 'drover-test-'))
let nats: Server
beforeAll(async () => {
  nats = await startNats(dir)
})
afterAll(() => nats?.stop().then(() => rmSync(dir, { recursive: true })))

async function consumerOf(slots: number) {
  const bus = await openBus(nats.url, 'tool-executor')
  const consumer = bus.take({ queue: { consumer: 'none' }, slots, handle: async () => {} })
  onTestFinished(() => consumer.stop().then(() => bus.close()))
  return consumer
}

const times = <T>(length: number, make: () => T) => Array.from({ length }, make)

test('a burst of quick work all runs, and never more at once than there are slots', async () => {
  const consumer = await consumerOf(2)
  let most = 0
  const taken = times(200, () =>
    consumer.offer(async () => {
      most = Math.max(most, consumer.busySlots)
    }),
  )
  expect(await Promise.all(taken)).toEqual(Array(200).fill(true))
  expect(most).toBe(2)
})

test('work that finds every slot taken by slow work is handed back, and never runs', async () => {
  const consumer = await consumerOf(1)
  const gate = Promise.withResolvers<void>()
  const slow = consumer.offer(() => gate.promise)
  let runs = 0
  expect(await consumer.offer(async () => void runs++)).toBe(false)
  gate.resolve()
  await slow
  await consumer.stop()
  expect(runs).toBe(0)
})

test('only so many handlers may leave their slots, and stopping waits for them', async () => {
  const consumer = await consumerOf(2)
  const gate = Promise.withResolvers<void>()
  const left: boolean[] = []
  let ended = 0
  const taken = times(40, () =>
    consumer.offer(async (_, slot) => {
      await null
      left.push(slot.leave())
      await gate.promise
      ended++
    }),
  )
  expect(await taken.at(-1)).toBe(false)
  expect(left.filter((hasLeft) => !hasLeft)).toHaveLength(2)
  expect(left.length).toBeGreaterThan(30)
  expect(left.length).toBeLessThanOrEqual(34)
  const stopped = consumer.stop()
  gate.resolve()
  await stopped
  expect([ended, consumer.busySlots]).toEqual([left.length, 0])
})
