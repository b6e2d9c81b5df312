import { connect, type Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { megabytesOf } from '../../chaos/memory.ts'
import { until } from '../../fixture/processes.ts'
import { APART, API_KEY, startStack } from '../../fixture/stack.ts'

const SESSIONS = Number(process.env.BENCH_SESSIONS ?? 1000)
const SECONDS = Number(process.env.BENCH_SECONDS ?? 10)
const INTERVAL_MS = 50
const WARM_UP_MS = 3000

/**
 * Each delta's text is the time at which the model wrote it. The model and the clients share this
 * process, and its clock. They also share the cores with the services, so they use bare sockets.
 */
export default async function () {
  const writers: (() => void)[] = []
  const stack = await startStack({
    processes: APART,
    script({ response }) {
      stack.model.requests.length = 0
      response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders()
      writers.push(() => {
        const event = `data: {"choices":[{"delta":{"content":"<${performance.now().toFixed(1)}>"}}]}\n\n`
        response.socket!.write(`${event.length.toString(16)}\r\n${event}\r\n`, 'latin1')
      })
      return undefined
    },
  })
  const latencies: number[] = []
  const window = { from: Infinity, sent: 0 }
  const clients: Socket[] = []
  const buffer = Buffer.alloc(64 * 1024)

  async function follow(session: string) {
    const { promise: answered, resolve, reject } = Promise.withResolvers<void>()
    let rest = ''
    function callback(bytes: number) {
      const text = rest + buffer.toString('latin1', 0, bytes)
      const end = text.lastIndexOf('\n') + 1
      rest = text.slice(end)
      for (let at = text.indexOf('<'); at >= 0 && at < end; at = text.indexOf('<', at + 1)) {
        const stamp = Number(text.slice(at + 1, text.indexOf('>', at)))
        if (stamp >= window.from) latencies.push(performance.now() - stamp)
      }
      if (text.startsWith('HTTP/1.1 200')) resolve()
      else if (text.startsWith('HTTP/')) reject(new Error(text))
      return true
    }
    const { port } = stack.replica('api')
    const client = connect({ host: '127.0.0.1', port, onread: { buffer, callback } })
    clients.push(client.on('error', reject))
    client.write(
      `GET /v1/sessions/${session}/events HTTP/1.1\r\nhost: 127.0.0.1:${port}\r\nauthorization: Bearer ${API_KEY}\r\naccept: text/event-stream\r\n\r\n`,
    )
    await answered
  }

  // Sessions take turns, so that deltas come evenly and not in bursts.
  let [written, startedAt] = [0, 0]
  function write() {
    const due = ((performance.now() - startedAt) / INTERVAL_MS) * SESSIONS
    for (written = Math.max(written, Math.floor(due) - SESSIONS); written < due; written++) {
      writers[written % SESSIONS]!()
      window.sent++
    }
  }

  let pace: NodeJS.Timeout | undefined
  try {
    const queue = Array.from({ length: SESSIONS }).keys()
    const opener = async () => {
      for (const index of queue) await follow((await stack.api.start(`Stream ${index}`)).session)
    }
    await Promise.all(Array.from({ length: 16 }, opener))
    await until('every model call', () => writers.length >= SESSIONS)
    startedAt = performance.now()
    pace = setInterval(write, 1)
    await sleep(WARM_UP_MS)
    Object.assign(window, { from: performance.now(), sent: 0 })
    await sleep(SECONDS * 1000)
    clearInterval(pace)
    const seconds = (performance.now() - window.from) / 1000
    await until('every delta', () => latencies.length >= window.sent)
    latencies.sort((a, b) => a - b)
    const percentile = (share: number) =>
      Math.round(10 * latencies[Math.floor(share * latencies.length)]!) / 10
    const what = `${SESSIONS} sessions streaming to SSE clients`
    const memory = stack.replicas.reduce((sum, replica) => sum + megabytesOf(replica), 0)
    return [
      {
        measure: `${what}: deltas a second in each`,
        value: Math.round(window.sent / seconds / SESSIONS),
        unit: '/s',
        target: '20',
      },
      { measure: `${what}: added latency, p50`, value: percentile(0.5), unit: 'ms' },
      {
        measure: `${what}: added latency, p99`,
        value: percentile(0.99),
        unit: 'ms',
        target: '≤ 50',
      },
      {
        measure: `${what}: memory of the five services`,
        value: memory,
        unit: 'MB',
        target: '< 1500',
      },
    ]
  } finally {
    clearInterval(pace)
    for (const client of clients) client.destroy()
    await stack.stop()
  }
}
