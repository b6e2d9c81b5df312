import { stamp } from '@drover/contracts/events'
import { fold } from '@drover/session/state'
import { expect, test } from 'vitest'
import { Driver } from './driver.ts'

const tools = [{ name: 't', isConcurrencySafe: false, hash: 'h' }]
const toolCalls = ['a', 'b'].map((callId) => ({ callId, name: 't', arguments: '{}' }))
const log = stamp(
  [
    { type: 'inbox/added', data: { id: 'm', mode: 'followup', content: 'Go' } },
    { type: 'turn/start', data: { turn: 1 } },
    { type: 'step/start', data: { step: 1 } },
    { type: 'user/message', data: { id: 'm', content: 'Go' } },
    { type: 'request/header', data: { route: { provider: 'p', model: 'm' }, tools } },
    { type: 'assistant/message', data: { text: '', toolCalls, usage: {}, finish: 'tool_calls' } },
    { type: 'tool/call', data: { callId: 'a', name: 't' } },
    { type: 'tool/result', data: { callId: 'a', isError: false, content: '' } },
  ] as any,
  's',
  0,
  new Date(0).toISOString(),
)

test('a loop knows the tools of a reply that another loop logged after it had read the session', async () => {
  const unseen = log.slice(5)
  const committed: any[] = []
  const session: any = {
    info: { id: 's' },
    agent: {},
    held: true,
    state: async () => fold(log.slice(0, 5)),
    take: async () => unseen.splice(0),
    tools: async () => tools,
    async commit(events) {
      if (unseen.length > 0) return undefined
      committed.push(...events)
      session.held = false
      return 'now'
    },
    // A loop that is shutting down commits before it prepares a request, and so learns no tools.
    draining: true,
  }
  const hooks: any = { callLimits: () => ({ maxParallel: 10 }) }

  await new Driver(session, hooks).run()
  expect(committed).toEqual([
    { type: 'tool/call', data: expect.objectContaining({ callId: 'b', hash: 'h' }) },
  ])
})
