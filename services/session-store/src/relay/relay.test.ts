import { expect, test } from 'vitest'
import { Relay } from './relay.ts'

/** With a stream that stores whatever it is sent. */
function relayOn(persistence) {
  const published: number[] = []
  const bus = {
    replicas: () => ({ pick: () => undefined }),
    jetStream: async () => ({
      streams: { info: async () => ({ config: {}, state: { last_seq: published.length } }) },
    }),
  }
  const relay = new Relay(bus, persistence, {
    publish: async (events) => published.push(...events.map(({ seq }) => seq)),
  })
  return { relay, published }
}

test('events are not skipped when the bus is interrupted in the middle of a round', async () => {
  const record = { info: { tenant: 't', id: 's', uid: 'u' }, ledger: { head: 2 }, relayed: 0 }
  let interruptions = 1
  const persistence = {
    streamMark: async () => ({ epoch: 0, id: '', seq: 0 }),
    load: async () => record,
    read: async () => ({ json: JSON.stringify([1, 2].map((seq) => ({ seq, data: {} }))) }),
    async unrelayed() {
      if (interruptions-- > 0) relay.reset()
      return [record]
    },
  }
  const { relay, published } = relayOn(persistence)
  await relay.round()
  expect(published).toEqual([])
  await relay.round()
  await expect.poll(() => published).toEqual([1, 2])
})

test('a session that was read before the stream was wiped is relayed from its start, not from its newest event', async () => {
  const info = { tenant: 't', id: 's', uid: 'u' }
  const session = { readAt: performance.now() }
  const persistence = {
    streamMark: async () => ({ epoch: 1, id: '', seq: 0 }),
    unrelayed: async () => [],
    load: async () => ({ info, ledger: { head: 3 }, relayed: 0 }),
    read: async () => ({ json: JSON.stringify([1, 2, 3].map((seq) => ({ seq, data: {} }))) }),
  }
  const { relay, published } = relayOn(persistence)
  await relay.round()
  relay.committed({
    session,
    before: { ledger: { head: 2 } },
    after: { info, ledger: { head: 3 }, relayed: 2 },
    rows: [{ seq: 3, data: '{}' }],
  })
  await expect.poll(() => published).toEqual([1, 2, 3])
})

test('a replayed session is sent once, under the epoch that the replay began', async () => {
  const record = { info: { tenant: 't', id: 's', uid: 'u' }, ledger: { head: 2 }, relayed: 2 }
  let epoch = 0
  const persistence = {
    streamMark: async () => ({ epoch, id: '', seq: 0 }),
    unrelayed: async () => (record.relayed < 2 ? [record] : []),
    load: async () => record,
    heads: async () => ({ u: 2 }),
    read: async () => ({ json: JSON.stringify([1, 2].map((seq) => ({ seq, data: {} }))) }),
    async markRelayed([{ to }], mark) {
      if (mark.epoch !== epoch) return new Map()
      record.relayed = to
      return new Map([['u', to]])
    },
  }
  const { relay, published } = relayOn(persistence)
  await relay.round()
  epoch++
  record.relayed = 0
  await expect.poll(() => relay.round().then(() => record.relayed)).toBe(2)
  expect(published).toEqual([1, 2])
})

test('events that take the place of lost ones are sent, though their seqs have been sent before', async () => {
  const info = { tenant: 't', id: 's', uid: 'u' }
  let head = 0
  const persistence = {
    streamMark: async () => ({ epoch: 0, id: '', seq: 0 }),
    unrelayed: async () => [],
    load: async () => ({ info, ledger: { head }, relayed: 0 }),
    read: async (_, { after }) => ({
      json: JSON.stringify([1, 2, 3].slice(after, head).map((seq) => ({ seq, data: {} }))),
    }),
  }
  const { relay, published } = relayOn(persistence)
  const commit = (...seqs: number[]) => {
    head = seqs.at(-1) ?? 0
    const after = { info, ledger: { head }, relayed: 0 }
    relay.committed({
      session: {},
      before: { ledger: { head: head - seqs.length } },
      after,
      rows: seqs.map((seq) => ({ seq, data: '{}' })),
    })
  }
  await relay.round()
  commit(1, 2, 3)
  await expect.poll(() => published).toEqual([1, 2, 3])
  commit(2)
  await expect.poll(() => published).toEqual([1, 2, 3, 1, 2])
})
