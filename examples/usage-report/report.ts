// Adds up tokens by tenant from the event stream, and prints a line of JSON whenever the totals change.
//   node examples/usage-report/report.ts usage.json
// The totals and the place in the stream are saved together, so it can be killed at any moment and started again.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { type JsMsg, jetstreamManager } from '@nats-io/jetstream'
import { connect } from '@nats-io/transport-node'

interface Totals {
  turns: number
  inputTokens: number
  outputTokens: number
}

interface State {
  /** Which stream `position` is a sequence of: one that was wiped starts again from 1. */
  stream?: string
  position: number
  /** By `<tenant>.<session>`, with the last event that was counted. */
  sessions: Record<string, Totals & { seq: number; time: number }>
}

const STREAM = 'DROVER_EVENTS'
const NONE: Totals = { turns: 0, inputTokens: 0, outputTokens: 0 }
const { DROVER_NATS_URL = 'nats://127.0.0.1:4222' } = process.env
const file = process.argv[2] ?? 'usage.json'
const state: State = existsSync(file)
  ? JSON.parse(readFileSync(file, 'utf8'))
  : { position: 0, sessions: {} }

const add = (a: Totals, b: Partial<Totals>): Totals => ({
  turns: a.turns + (b.turns ?? 1),
  inputTokens: a.inputTokens + (b.inputTokens ?? 0),
  outputTokens: a.outputTokens + (b.outputTokens ?? 0),
})

function count(message: JsMsg): void {
  const { seq, type, data, ...event } = message.json<{
    seq: number
    type: string
    time: string
    data?: { usage?: Totals }
  }>()
  const time = Date.parse(event.time)
  const key = message.subject.split('.').slice(2, 4).join('.')
  const known = state.sessions[key] ?? { ...NONE, seq: 0, time: 0 }
  state.position = message.seq
  // Events come at least once. A low seq with a later time is a new session with a deleted one's name.
  if (seq <= known.seq && time <= known.time) return
  const totals = type === 'turn/end' ? add(known, data?.usage ?? {}) : known
  // What stands before session/forked was spent by another session.
  state.sessions[key] = {
    ...(type === 'session/forked' ? NONE : totals),
    seq,
    time: Math.max(time, known.time),
  }
}

let printed = ''
function print(): void {
  const tenants = Map.groupBy(Object.entries(state.sessions), ([key]) => key.split('.')[0])
  const totals = [...tenants].map(([tenant, sessions]) => [
    tenant,
    sessions.reduce((sum, [, one]) => add(sum, one), NONE),
  ])
  const report = JSON.stringify(Object.fromEntries(totals))
  if (report !== printed) console.log(report)
  printed = report
}

const { host, username, password } = new URL(DROVER_NATS_URL)
const login = username
  ? { user: decodeURIComponent(username), pass: decodeURIComponent(password) }
  : {}
const nc = await connect({ servers: host, ...login, maxReconnectAttempts: -1 })
const manager = await jetstreamManager(nc)
// A stream that lost its newest messages gives their sequences to others, so a reconnect starts from the beginning.
let reconnected = false
void (async () => {
  for await (const { type } of nc.status()) reconnected ||= type === 'reconnect'
})()

async function follow(): Promise<void> {
  const consumer = await manager
    .jetstream()
    .consumers.get(STREAM, { opt_start_seq: state.position + 1 })
  for (;;) {
    const messages = await Array.fromAsync(
      await consumer.fetch({ max_messages: 5000, expires: 1000 }),
    )
    const { config, state: stream } = await manager.streams.info(STREAM)
    if (reconnected || config.description !== state.stream || stream.last_seq < state.position) {
      reconnected = false
      return void Object.assign(state, { stream: config.description, position: 0 })
    }
    if (messages.length === 0) continue
    messages.forEach(count)
    writeFileSync(`${file}.new`, JSON.stringify(state), { flush: true })
    renameSync(`${file}.new`, file)
    print()
  }
}

for (print(); ; )
  await follow().catch((error) => sleep(1000, console.error(`waiting for ${STREAM}: ${error}`)))
