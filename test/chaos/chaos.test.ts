import { expect, test } from 'vitest'
import { chaos } from './chaos.ts'

test('no turn is lost, stuck or repeated while processes, disks, connections and a NATS node fail', {
  timeout: 400_000,
}, async () => {
  const { failures, inflicted, outcomes, commands, timers } = await chaos({
    turns: 80,
    faults: 11,
    seed: 1,
    lanes: 80,
    cluster: true,
    together: true,
    only: /SIG|node|restart PostgreSQL|flush|one-way/,
    longestMs: 1500,
    patch: [{ id: 'takeover', config: { workerSilenceMs: 2000 } }],
  })
  expect(failures).toEqual([])
  expect([outcomes, new Set(inflicted).size]).toEqual([80, 10])
  expect(commands).toBeGreaterThan(10)
  expect(timers.sleeps).toBeGreaterThan(5)
  expect(timers.runs).toBeGreaterThan(1)
})
