import { describe, expect, test } from 'vitest'
import { apply, EMPTY_LEDGER } from './ledger.ts'
import { dispatchesOf } from './pending.ts'

const after = (ledger, ...operations) =>
  operations.reduce((before, operation) => apply(before, operation).ledger, ledger)
const report = (token: string, type?: string) => ({
  kind: 'report',
  from: `worker-${token}`,
  callId: 'c',
  token,
  round: 0,
  events: type ? [{ type, data: { callId: 'c' } }] : [],
})
const input = (type: string, content = 'Hi') => ({
  kind: 'input',
  events: [{ type, data: { mode: 'followup', content } }],
  admitted: true,
})
const lost = { kind: 'lost', address: 'worker-a' }
const asked = after(EMPTY_LEDGER, input('inbox/added'))
const calling = {
  kind: 'decision',
  from: 'loop',
  basedOn: 1,
  events: [{ type: 'turn/start' }, { type: 'tool/call', data: { callId: 'c', name: 'tool' } }],
}
const called = after(asked, calling)
const claimed = after(called, report('a', 'tool/start'))

test("a claim can be repeated by its own delivery, even after a cancel, and by nobody else's", () => {
  expect(
    apply(after(claimed, input('cancel/requested')), report('a', 'tool/start')).events,
  ).toEqual([])
  expect(apply(claimed, report('b', 'tool/start'))).toBe('superseded')
  expect(apply(after(called, input('cancel/requested')), report('a', 'tool/start'))).toBe('moot')
})

test("a lost worker's claimed call is closed as unknown, and its late result is refused", () => {
  const { ledger, events } = apply(claimed, lost)
  expect(events).toMatchObject([{ type: 'tool/result', data: { code: 'TOOL_OUTCOME_UNKNOWN' } }])
  expect(dispatchesOf(claimed, ledger).calls).toEqual([])
  expect(apply(ledger, report('a', 'tool/result'))).toBe('moot')
})

test('an unclaimed call that outlives ten workers is closed as undeliverable', () => {
  let ledger = called
  for (let deliveries = 1; deliveries < 10; deliveries++) {
    const held = after(ledger, report('a'))
    ledger = after(held, lost)
    expect(dispatchesOf(held, ledger).calls).toHaveLength(1)
  }
  expect(apply(after(ledger, report('a')), lost).events).toMatchObject([
    { data: { code: 'TOOL_UNDELIVERABLE' } },
  ])
})

test('a session that is handed over gets a new wake-up, even from a loop that never held it', () => {
  const handover = { ...calling, events: [], release: { kind: 'handover' } }
  for (const before of [asked, after(asked, { kind: 'hold', from: 'loop' })])
    expect(dispatchesOf(before, after(before, handover), handover).wake).toBe(true)
  const more = input('inbox/added')
  expect(dispatchesOf(asked, after(asked, more), more).wake).toBe(false)
})

describe('a call that the store claims for a worker', () => {
  const claims = [{ callId: 'c', worker: 'worker-a', token: 'a' }]
  const { ledger: direct, events } = apply(asked, { ...calling, claims })

  test('starts in the commit that makes it, and goes on no queue', () => {
    expect(events.at(-1)).toEqual({ type: 'tool/start', data: { callId: 'c', worker: 'worker-a' } })
    expect(dispatchesOf(asked, direct)).toMatchObject({ calls: [], claimed: [{ token: 'a' }] })
    expect(apply(direct, report('b', 'tool/start'))).toBe('superseded')
  })

  test('is queued once it is returned, and its token is refused from then on', () => {
    const returned = after(direct, { kind: 'returned', token: 'a' })
    expect(dispatchesOf(direct, returned).calls).toHaveLength(1)
    expect(apply(returned, report('a', 'tool/result'))).toBe('superseded')
    expect(apply(returned, report('b', 'tool/start')).events).toEqual([])
  })

  test('ends as unknown if its worker is lost, since it may have started', () => {
    expect(apply(direct, lost).events).toMatchObject([{ data: { code: 'TOOL_OUTCOME_UNKNOWN' } }])
  })

  test('is the only kind that can be returned', () => {
    expect(apply(claimed, { kind: 'returned', token: 'a' })).toBe('moot')
  })
})

describe('the next step', () => {
  const ordered = after(asked, { ...calling, next: { step: 2, by: 100, resultBytes: 4 } })
  const result = (content = 'Done') => ({
    ...report('a'),
    events: [{ type: 'tool/result', data: { callId: 'c', content } }],
  })

  test('starts in the commit of the last result', () => {
    expect(apply(after(ordered, report('a', 'tool/start')), result(), 100).events.slice(1)).toEqual(
      [
        { type: 'step/end', data: { step: 1 } },
        { type: 'step/start', data: { step: 2 } },
      ],
    )
  })

  test.each([
    ['the result is late', [], result(), 101],
    ['the result must be clipped', [], result('Too long')],
    ['input has come', [input('inbox/added')], result()],
    ['the loop is gone', [{ kind: 'lost', address: 'loop' }], result()],
    [
      'the loop has released the session',
      [{ ...calling, basedOn: 3, events: [], release: { kind: 'handover' } }],
      result(),
    ],
  ])('is left to a loop if %s', (_, between, last, now = 100) => {
    expect(apply(after(ordered, ...between), last, now).events).toEqual(last.events)
  })
})

describe('a call that can only change files', () => {
  const claim = (token: string) => ({ ...report(token, 'tool/start'), onLoss: 'retry' })
  const disconnected = (token: string) => ({ kind: 'disconnected', address: `worker-${token}` })
  const running = after(asked, { ...calling, workspaceTools: new Set(['tool']) }, claim('a'))
  const queued = after(running, disconnected('a'))

  test('runs again as soon as its worker disconnects, with no second tool/start', () => {
    expect(dispatchesOf(running, queued).calls).toHaveLength(1)
    expect(apply(queued, claim('b'))).toMatchObject({
      events: [],
      ledger: { head: running.head, calls: [{ state: 'claimed', token: 'b' }] },
    })
  })

  test('takes nothing more from the delivery that was rolled back', () => {
    for (const type of [undefined, 'tool/start', 'tool/result'])
      expect(apply(queued, report('a', type))).toBe('superseded')
  })

  test('waits like any other once its worker has said that it may do more', () => {
    expect(apply(after(running, report('a')), disconnected('a')).events).toEqual([])
    const revised = after(running, { ...report('a'), onLoss: 'undo' })
    expect(apply(revised, disconnected('a'))).toBe('moot')
    expect(apply(revised, lost).events).toMatchObject([{ data: { code: 'TOOL_OUTCOME_UNKNOWN' } }])
  })

  test('is closed by a cancel that comes before or after the loss', () => {
    const [cancel, result] = [input('cancel/requested'), { data: { code: 'CANCELLED' } }]
    expect(apply(queued, cancel).events).toMatchObject([result, { type: 'cancel/requested' }])
    expect(apply(after(running, cancel), lost).events).toMatchObject([result])
  })

  test('is closed as undeliverable when it has lost five workers', () => {
    const fifth = after(
      queued,
      ...[...'bcd'].flatMap((token) => [claim(token), disconnected(token)]),
      claim('e'),
    )
    expect(apply(fifth, disconnected('e')).events).toMatchObject([
      { data: { code: 'TOOL_UNDELIVERABLE', content: expect.stringMatching(/5 workers.*undone/) } },
    ])
  })
})

test('a loop that was replaced can write nothing', () => {
  const taken = after(called, { kind: 'lost', address: 'loop' }, { kind: 'hold', from: 'other' })
  expect(apply(taken, { kind: 'decision', from: 'loop', basedOn: taken.head, events: [] })).toBe(
    'superseded',
  )
})

test('loops that are lost before they append anything are counted, unless they only waited for a tool', () => {
  const dies = [
    { kind: 'hold', from: 'loop' },
    { kind: 'lost', address: 'loop' },
  ]
  const twice = after(EMPTY_LEDGER, input('inbox/added'), ...dies, ...dies)
  expect(twice.losses).toBe(2)
  expect(
    after(twice, { kind: 'decision', from: 'loop', basedOn: 1, events: [{ type: 'turn/start' }] })
      .losses,
  ).toBeUndefined()
  expect(after(claimed, ...dies).losses).toBeUndefined()
})

test('a full inbox refuses messages until one is claimed, and can still be cancelled', () => {
  const full = after(called, {
    ...input('inbox/added'),
    events: Array(9999).fill(input('inbox/added').events[0]),
  })
  expect(() => apply(full, input('inbox/added'))).toThrow(
    '10000 messages of this session are already waiting',
  )
  expect(apply(full, input('cancel/requested')).events).toHaveLength(1)
  const claim = {
    kind: 'decision',
    from: 'loop',
    basedOn: full.head,
    events: [{ type: 'user/message', data: { id: 'm', content: 'Hi' } }],
  }
  expect(after(full, claim, input('inbox/added')).inbox).toBe(10_000)
})

test('a call that only its queue lost is sent again any number of times', () => {
  const ledger = after(called, ...Array(20).fill({ kind: 'redeliver', callIds: ['c'] }))
  expect(ledger.calls).toMatchObject([{ state: 'queued' }])
})

describe("a session's next turn", () => {
  const waiting = after(EMPTY_LEDGER, input('inbox/added'), input('inbox/added'))
  const decision = (ledger, types: string[], contended: boolean) =>
    apply(ledger, {
      kind: 'decision',
      from: 'loop',
      basedOn: ledger.head,
      events: types.map((type) => ({ type })),
      contended,
    })
  const twoTurns = ['turn/start', 'turn/end', 'turn/start', 'step/start']

  test('starts at once while no other tenant waits', () => {
    expect(decision(waiting, twoTurns, false)).toMatchObject({
      events: { length: 4 },
      ledger: { wake: 'pending' },
    })
  })

  test('joins the backlog while another tenant waits, and starts once it is admitted', () => {
    const { ledger, events } = decision(waiting, twoTurns, true)
    expect(events.map(({ type }) => type)).toEqual(['turn/start', 'turn/end'])
    expect(ledger).toMatchObject({ wake: 'backlog', holder: undefined })
    expect(decision(after(ledger, { kind: 'admit' }), ['turn/start'], true).events).toHaveLength(1)
  })

  test('joins the backlog even if it starts in a commit of its own', () => {
    const { ledger } = decision(waiting, ['turn/start', 'turn/end'], true)
    expect(decision(ledger, ['turn/start'], true)).toMatchObject({
      events: [],
      ledger: { wake: 'backlog' },
    })
    expect(
      decision(after(ledger, input('cancel/requested')), ['turn/start', 'turn/end'], true).events,
    ).toHaveLength(2)
  })
})

test('an inbox is bounded in bytes, and has room again once a message is claimed', () => {
  const content = 'x'.repeat(15 * 2 ** 20)
  const large = input('inbox/added', content)
  const full = after(EMPTY_LEDGER, large, large, large, large)
  expect(() => apply(full, large)).toThrow('64 MB')
  expect(apply(full, input('cancel/requested')).events).toHaveLength(1)
  const claim = {
    kind: 'decision',
    from: 'loop',
    basedOn: 4,
    events: [{ type: 'user/message', data: { id: 'm', content } }],
  }
  expect(after(full, claim, large).inbox).toBe(4)
})
