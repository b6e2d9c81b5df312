import { expect, test } from 'vitest'
import { check, checkAfterLoss, type Event, type Invariant } from './invariants.ts'

const numbered = (events: Omit<Event, 'seq' | 'session'>[]): Event[] =>
  events.map((event, index) => ({ ...structuredClone(event), session: 's', seq: index + 1 }))

function healthy() {
  const toolCalls = [{ callId: 'c', name: 'effect', arguments: '{"text":"paid"}' }]
  const log = numbered([
    { type: 'inbox/added', data: { id: 'm', mode: 'followup', content: 'Pay', run: 'r' } },
    { type: 'turn/start', data: { turn: 1 } },
    { type: 'step/start', data: { step: 1 } },
    { type: 'user/message', data: { id: 'm' } },
    { type: 'assistant/message', data: { toolCalls } },
    { type: 'tool/call', data: { callId: 'c' } },
    { type: 'tool/start', data: { callId: 'c' } },
    { type: 'tool/result', data: { callId: 'c', isError: false } },
    { type: 'step/end', data: { step: 1 } },
    { type: 'run/finished', data: { id: 'r', reason: 'completed' } },
    { type: 'turn/end', data: { turn: 1, reason: 'completed' } },
  ])
  return {
    logs: new Map([['s', log]]),
    accepted: [{ session: 's', content: 'Pay' }],
    outcomes: [{ id: 'r', session: 's', reason: 'completed' }],
    effects: ['paid'],
    unsafe: ['effect'],
    stream: structuredClone([...log.slice(0, 4), ...log]),
    clients: [{ session: 's', events: structuredClone(log) }],
    minimum: { turns: 1, effects: 1 },
  }
}

type Bug = (evidence: ReturnType<typeof healthy>) => unknown

/** Puts other events in the place of one, in the log and in every copy of it. */
const swap =
  (type: string, replace: (event: Event) => Omit<Event, 'seq' | 'session'>[]): Bug =>
  (evidence) => {
    const log = numbered(
      evidence.logs.get('s')!.flatMap((event) => (event.type === type ? replace(event) : event)),
    )
    Object.assign(evidence, { logs: new Map([['s', log]]), stream: log, clients: [] })
  }
const lose = (type: string) => swap(type, () => [])
const repeat = (type: string) => swap(type, (event) => [event, event])

test('a healthy history passes, repeats on the stream included', () => {
  expect(check(healthy())).toEqual([])
})

test.each<[string, Invariant, Bug]>([
  ['a gap in the log', 'gapless', ({ logs }) => logs.get('s')!.splice(3, 1)],
  ['a turn started twice', 'balanced', repeat('turn/start')],
  ['a step that never ends', 'balanced', lose('step/end')],
  ['two replies in a step', 'balanced', repeat('assistant/message')],
  ['a call without a result', 'results', lose('tool/result')],
  ['a call with two results', 'results', repeat('tool/result')],
  [
    'an accepted message that is not in the log',
    'messages',
    ({ accepted }) => accepted.push({ session: 's', content: 'Lost' }),
  ],
  [
    'an accepted session that is not there',
    'messages',
    ({ accepted }) => accepted.push({ session: 'gone', content: 'Lost' }),
  ],
  ['a message logged twice', 'messages', repeat('inbox/added')],
  ['a message never claimed', 'messages', lose('user/message')],
  ['a message claimed twice', 'messages', repeat('user/message')],
  [
    'a message dropped with no cancel',
    'messages',
    swap('user/message', () => [{ type: 'inbox/dropped', data: { ids: ['m'] } }]),
  ],
  [
    'an effect that the log shows once, and that happened twice',
    'effects',
    ({ effects }) => effects.push('paid'),
  ],
  ['an effect without a claim', 'effects', lose('tool/start')],
  ['a success without an effect', 'effects', ({ effects }) => effects.pop()],
  ['a turn that never ends', 'ends', lose('turn/end')],
  ['a run without an outcome', 'ends', lose('run/finished')],
  [
    'an outcome that the log does not have',
    'outcomes',
    ({ outcomes }) => Object.assign(outcomes[0]!, { reason: 'error' }),
  ],
  ['an event missing from the stream', 'stream', ({ stream }) => stream.pop()],
  ['a first delivery out of order', 'stream', ({ stream }) => stream.shift()],
  ['a repeat that differs', 'stream', ({ stream }) => Object.assign(stream[4]!, { data: {} })],
  ['a gap for an SSE client', 'clients', ({ clients }) => clients[0]!.events.splice(2, 1)],
  [
    'a repeat for an SSE client',
    'clients',
    ({ clients }) => clients[0]!.events.push(clients[0]!.events.at(-1)!),
  ],
  [
    'a system that did nothing',
    'work',
    (evidence) => Object.assign(evidence, { logs: new Map(), accepted: [], stream: [] }),
  ],
])('it catches %s', (_, invariant, plant) => {
  const evidence = healthy()
  plant(evidence)
  expect(check(evidence).map((violation) => violation.invariant)).toContain(invariant)
})

test('after lost commits, it catches a workspace that cannot be read', () => {
  const evidence = healthy()
  expect(checkAfterLoss(evidence)).toEqual([])
  const content = 'a cannot be read: its object b is missing from the object store'
  const data = { callId: 'c', isError: true, code: 'INTERNAL', content }
  swap('tool/result', ({ type }) => [{ type, data }])(evidence)
  expect(checkAfterLoss(evidence).map(({ invariant }) => invariant)).toContain('files')
})
