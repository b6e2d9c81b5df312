import type { SessionRecord } from '@drover/plugin/store'
import { expect, test } from 'vitest'
import { SessionJournal } from '../log/journal.ts'
import { EMPTY_LEDGER } from '../log/ledger.ts'
import { writeAndAdopt } from './lanes.ts'

const HERE = 'main.session-store.v2-1'
const THERE = 'run-1.session-store.v2-2'
const MESSAGE = { type: 'inbox/added', data: { id: 'm', mode: 'followup', content: 'Hi' } }
const CANCEL = { type: 'cancel/requested', data: {} }

/** Sends an event to a session that is in the middle of a turn in another lane. */
async function send(event, probe: (record: SessionRecord) => 'alive' | 'absent') {
  const info = { tenant: 't', id: 's', uid: 'u' }
  const ledger = { ...EMPTY_LEDGER, head: 3, turn: 3, wake: 'pending' }
  const record: any = { info, version: 1, writer: THERE, title: 'Hi', ledger }
  const writes: any[] = []
  const ctx: any = {
    bus: { probe: async () => probe(record) },
    host: { address: HERE, hooks: { listeners: () => [], notify() {} } },
    persistence: { load: async () => ({ ...record }), commit: async (write) => writes.push(write) },
  }
  ctx.journal = new SessionJournal(ctx)
  const operation = { kind: 'input' as const, events: [event], admitted: true }
  await writeAndAdopt(ctx, record.info, { operation }, { startsTurn: event === MESSAGE })
  return writes.map(({ record, jobs }) => ({ writer: record.writer, jobs }))
}

test('a session that another live process is running refuses a new turn', async () => {
  await expect(send(MESSAGE, () => 'alive')).rejects.toMatchObject({ code: 'SESSION_BUSY' })
})

test('a cancel leaves the session with the process that is running it', async () => {
  expect(await send(CANCEL, () => 'alive')).toEqual([{ writer: THERE, jobs: [] }])
})

test('a session whose process has ended is adopted', async () => {
  expect(await send(MESSAGE, () => 'absent')).toEqual([
    { writer: HERE, jobs: [{ kind: 'adoption', payload: 'run-1' }] },
  ])
})

test('a session that was written to during the probe is not adopted', async () => {
  const probe = (record: SessionRecord) => {
    record.version++
    return 'absent' as const
  }
  await expect(send(MESSAGE, probe)).rejects.toMatchObject({ code: 'SESSION_BUSY' })
})
