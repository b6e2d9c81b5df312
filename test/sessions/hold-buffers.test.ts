import { expect, test, vi } from 'vitest'
import { World } from './world.ts'

const COUNT = 20

/** Sends a hold notices of messages of this size. It then takes them, and calls the model. */
async function bufferMessages(bytes: number) {
  const world = new World(1)
  const read = vi.spyOn(world.services.store, 'read')
  const send = vi
    .spyOn(world.services.bus, 'callQueued')
    .mockReturnValue({ result: new Promise(() => {}) })
  const hold = world.takeUp()
  for (let count = 0; count < COUNT; count++) {
    world.append({ type: 'user/message', data: { content: 'x'.repeat(bytes) } })
    hold.receive({ head: world.log.length, events: world.log.slice(-1) })
  }
  expect(await hold.take()).toEqual(world.log)
  hold.callModel({ turn: 1, step: 1, attempt: 1 })
  const { after, events } = send.mock.calls[0][2] as any
  return { reads: read.mock.calls.length, after, sent: events.length }
}

test('a loop keeps small events, for itself and for the gateway', async () => {
  expect(await bufferMessages(100)).toEqual({ reads: 0, after: 0, sent: COUNT })
})

test('it leaves large ones in the store, for each to read when it needs them', async () => {
  expect(await bufferMessages(200_000)).toEqual({ reads: 1, after: COUNT, sent: 0 })
})
