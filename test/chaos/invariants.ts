/** What must be true once faults have stopped. It reads events as any client would, and shares no code with Drover. */
import { isDeepStrictEqual } from 'node:util'

export interface Event {
  session: string
  seq: number
  type: string
  time?: string
  data: any
}

export interface Evidence {
  /** Each session's whole log. */
  logs: ReadonlyMap<string, readonly Event[]>
  /** The messages that a caller was told were accepted. No two of a session have the same content. */
  accepted: readonly { session: string; content: string }[]
  /** The outcomes that callers were given. */
  outcomes?: readonly { id: string; session: string; reason: string }[]
  /** A line for each time that a tool's body really ran: its `text` argument, which no other call has. */
  effects: readonly string[]
  /** The tools that must not run twice. */
  unsafe: readonly string[]
  /** All of the event stream, in its order. */
  stream?: readonly Event[]
  /** What each SSE client got, over all its connections. */
  clients?: readonly { session: string; events: readonly Event[] }[]
  /** A system that does nothing breaks no other rule. */
  minimum: { turns: number; effects: number }
}

export type Invariant =
  | 'gapless'
  | 'balanced'
  | 'results'
  | 'messages'
  | 'effects'
  | 'files'
  | 'timers'
  | 'ends'
  | 'outcomes'
  | 'stream'
  | 'clients'
  | 'work'

export interface Violation {
  invariant: Invariant
  session?: string
  message: string
}

type Report = (invariant: Invariant, message: string) => void

function tally(keys: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>()
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1)
  return counts
}

const dataOf = (log: readonly Event[], type: string) =>
  log.flatMap((event) => (event.type === type ? [event.data] : []))

/** Steps lie within turns, and a reply, its calls and their results within one step. */
function checkStructure(log: readonly Event[], report: Report) {
  let [turns, steps, inTurn, inStep, replied] = [0, 0, false, false, false]
  const calls = new Map<string, 'asked' | 'called' | 'claimed'>()
  for (const [index, { seq, type, data }] of log.entries()) {
    const must = (holds: boolean, invariant: Invariant, fault: string) =>
      holds || report(invariant, `${type} at ${seq} ${fault}`)
    must(seq === index + 1, 'gapless', `is event number ${index + 1}`)
    switch (type) {
      case 'turn/start':
        must(
          !inTurn && data.turn === turns + 1,
          'balanced',
          `does not follow the end of turn ${turns}`,
        )
        ;[turns, steps, inTurn] = [data.turn, 0, true]
        break
      case 'turn/end':
        must(
          inTurn && !inStep && data.turn === turns,
          'balanced',
          'has no open turn, or has an open step',
        )
        inTurn = false
        break
      case 'step/start':
        must(
          inTurn && !inStep && data.step === steps + 1,
          'balanced',
          `does not follow the end of step ${steps}`,
        )
        ;[steps, inStep, replied] = [data.step, true, false]
        break
      case 'step/end':
        must(inStep && data.step === steps, 'balanced', 'has no open step')
        must(calls.size === 0, 'results', `leaves ${[...calls.keys()]} without a result`)
        calls.clear()
        inStep = false
        break
      case 'assistant/message':
        must(inStep && !replied, 'balanced', 'is not the one reply of an open step')
        replied = true
        for (const { callId } of data.toolCalls) calls.set(callId, 'asked')
        break
      case 'tool/call':
        must(
          calls.get(data.callId) === 'asked',
          'results',
          `makes ${data.callId} twice, or unasked`,
        )
        calls.set(data.callId, 'called')
        break
      case 'tool/start':
        must(
          calls.get(data.callId) === 'called',
          'effects',
          `claims ${data.callId}, which is claimed or closed`,
        )
        if (calls.has(data.callId)) calls.set(data.callId, 'claimed')
        break
      case 'tool/result':
        must(
          (calls.get(data.callId) ?? 'asked') !== 'asked',
          'results',
          `closes ${data.callId}, which is not open`,
        )
        calls.delete(data.callId)
        break
    }
  }
  if (inTurn) report('ends', `turn ${turns} has not ended: the last event is ${log.at(-1)?.type}`)
}

function checkMessages(log: readonly Event[], accepted: Evidence['accepted'], report: Report) {
  const added = log.filter(({ type }) => type === 'inbox/added')
  const logged = tally(added.map(({ data }) => data.content))
  for (const { content } of accepted) {
    if (logged.get(content) !== 1)
      report('messages', `"${content}" was accepted, and logged ${logged.get(content) ?? 0} times`)
  }
  const drops = log.filter(({ type }) => type === 'inbox/dropped')
  const taken = tally([
    ...dataOf(log, 'user/message').map(({ id }) => id),
    ...drops.flatMap(({ data }) => data.ids),
  ])
  const finished = tally(dataOf(log, 'run/finished').map(({ id }) => id))
  for (const { seq, data } of added) {
    const times = taken.get(data.id) ?? 0
    // An inject wakes nothing, so it may wait for a step that has not come.
    const mayWait =
      data.mode === 'inject' && !log.some((event) => event.type === 'step/start' && event.seq > seq)
    if (times > 1 || (times === 0 && !mayWait))
      report('messages', `the message at ${seq} was claimed or dropped ${times} times`)
    const drop = drops.find((event) => event.data.ids.includes(data.id))
    if (
      drop &&
      !log.some(
        (event) => event.type === 'cancel/requested' && event.seq > seq && event.seq < drop.seq,
      )
    )
      report('messages', `the message at ${seq} was dropped with no cancel after it`)
    if (data.run && finished.get(data.run) !== 1)
      report('ends', `run ${data.run} finished ${finished.get(data.run) ?? 0} times`)
  }
}

/** Returns how many unsafe calls had their effect. */
function checkEffects(
  log: readonly Event[],
  ran: Map<string, number>,
  unsafe: readonly string[],
  report: Report,
): number {
  const claimed = new Set(dataOf(log, 'tool/start').map(({ callId }) => callId))
  const succeeded = new Set(
    dataOf(log, 'tool/result').flatMap(({ callId, isError }) => (isError ? [] : callId)),
  )
  const calls = dataOf(log, 'assistant/message').flatMap(({ toolCalls }) =>
    toolCalls.filter(({ name }) => unsafe.includes(name)),
  )
  return calls.filter(({ callId, arguments: args }) => {
    const times = ran.get(JSON.parse(args).text) ?? 0
    if (times > 1) report('effects', `${callId} ran ${times} times`)
    if (times > 0 && !claimed.has(callId)) report('effects', `${callId} ran without a claim`)
    if (times === 0 && succeeded.has(callId))
      report('effects', `${callId} succeeded without running`)
    return times > 0
  }).length
}

function difference(log: readonly Event[], copy: readonly Event[]): string | undefined {
  const at = log.findIndex((event, index) => !isDeepStrictEqual(event, copy[index]))
  if (at >= 0)
    return `has ${copy[at] ? `a ${copy[at].type} numbered ${copy[at].seq}` : 'nothing'} for the log's event ${at + 1}`
  return copy.length > log.length
    ? `has ${copy.length} events, and the log ${log.length}`
    : undefined
}

/** The stream may repeat an event, as long as it is the same event. */
function checkStream(log: readonly Event[], stream: readonly Event[], report: Report) {
  const first = new Map<number, Event>()
  for (const event of stream) {
    if (!first.has(event.seq)) first.set(event.seq, event)
    else if (!isDeepStrictEqual(first.get(event.seq), event))
      report('stream', `the stream has two different events ${event.seq}`)
  }
  const differs = difference(log, [...first.values()])
  if (differs) report('stream', `the stream ${differs}`)
}

export function check({
  logs,
  accepted,
  outcomes = [],
  effects,
  unsafe,
  stream,
  clients = [],
  minimum,
}: Evidence): Violation[] {
  const violations: Violation[] = []
  const bySession = <Item extends { session: string }>(items: readonly Item[]) =>
    Map.groupBy(items, ({ session }) => session)
  const [messages, told, relayed, followers] = [
    bySession(accepted),
    bySession(outcomes),
    bySession(stream ?? []),
    bySession(clients),
  ]
  const ran = tally(effects)
  const done = { turns: 0, effects: 0 }
  for (const session of new Set([
    ...logs.keys(),
    ...messages.keys(),
    ...told.keys(),
    ...relayed.keys(),
  ])) {
    const report: Report = (invariant, message) =>
      void violations.push({ invariant, session, message })
    const log = logs.get(session) ?? []
    checkStructure(log, report)
    checkMessages(log, messages.get(session) ?? [], report)
    done.effects += checkEffects(log, ran, unsafe, report)
    done.turns += dataOf(log, 'turn/end').filter(({ reason }) => reason === 'completed').length
    for (const { id, reason } of told.get(session) ?? []) {
      if (!dataOf(log, 'run/finished').some((run) => run.id === id && run.reason === reason))
        report(
          'outcomes',
          `the caller of run ${id} was told "${reason}", which the log does not say`,
        )
    }
    if (stream) checkStream(log, relayed.get(session) ?? [], report)
    for (const { events } of followers.get(session) ?? []) {
      const differs = difference(log, events)
      if (differs) report('clients', `an SSE client ${differs}`)
    }
  }
  for (const kind of ['turns', 'effects'] as const) {
    if (done[kind] < minimum[kind])
      violations.push({
        invariant: 'work',
        message: `${done[kind]} ${kind} were completed, of at least ${minimum[kind]}`,
      })
  }
  return violations
}

/**
 * What still holds once PostgreSQL has lost commits: each log is well formed, its turns end, the
 * stream has all of it, and its calls can read their workspace.
 */
export function checkAfterLoss({ logs, stream = [], minimum }: Evidence): Violation[] {
  const violations = check({
    logs,
    accepted: [],
    effects: [],
    unsafe: [],
    minimum: { ...minimum, effects: 0 },
  })
  const relayed = Map.groupBy(stream, ({ session, seq }) => `${session} ${seq}`)
  for (const [session, log] of logs) {
    const missing = log.find(
      (event) =>
        !relayed.get(`${session} ${event.seq}`)?.some((copy) => isDeepStrictEqual(copy, event)),
    )
    if (missing)
      violations.push({
        invariant: 'stream',
        session,
        message: `the stream lacks the log's event ${missing.seq}`,
      })
    const unreadable = log.find(
      ({ type, data }) =>
        type === 'tool/result' &&
        data.isError &&
        /missing from the object store/.test(data.content),
    )
    if (unreadable)
      violations.push({ invariant: 'files', session, message: unreadable.data.content })
  }
  return violations
}
