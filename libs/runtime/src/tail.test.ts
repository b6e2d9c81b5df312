import { expect, onTestFinished, test } from 'vitest'
import { Tails } from './tail.ts'

test("progress that arrives while a reader catches up comes before its call's result", async () => {
  const receivers: ((message: object) => void)[] = []
  const bus: any = {
    connection: { subscribe: (_: string, receive: any) => receivers.push(receive) && (() => {}) },
  }
  const progress = (callId: string) => ({
    type: 'tool/progress',
    data: { callId, text: 'working' },
  })
  const log = ['tool/call', 'tool/result', 'step/end'].map((type, index) => ({
    seq: index + 1,
    type,
    data: { callId: 'done' },
  }))
  const store: any = {
    ask: async () => ({ uid: log.length }),
    metered: () => store,
    async *pages() {
      for (const callId of ['running', 'done'])
        receivers[1]!({ string: () => JSON.stringify(progress(callId)), data: [] })
      yield log
    },
  }
  const tails = new Tails(bus, store)
  onTestFinished(tails.stop)
  const items: object[] = []
  for await (const batch of tails.follow(
    { tenant: 'default', id: 'id', uid: 'uid' },
    { deltas: true },
  ))
    if (items.push(...batch) === 5) break
  expect(items).toEqual([log[0], progress('done'), log[1], log[2], progress('running')])
})
