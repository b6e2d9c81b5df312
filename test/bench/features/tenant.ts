import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { Drover } from '@drover/client'
import type { NatsConnection } from '@nats-io/transport-node'
import { DROVER } from '../../cli/home.ts'
import { Api } from '../../fixture/api.ts'
import type { Stack } from '../../fixture/stack.ts'

/** Where HTTP has no way to wait, its caller asks this often. */
const POLL_MS = 10
const LANES = 16

/** A tenant, with a client for each interface. */
export class Tenant {
  readonly id: string
  readonly stack: Stack
  readonly api: Api
  readonly sdk: Drover
  readonly #nats: NatsConnection

  constructor(id: string, key: string, stack: Stack, nats: NatsConnection) {
    this.id = id
    this.stack = stack
    this.api = new Api(stack.api.url, key)
    this.sdk = new Drover({ url: stack.api.url, key, retryMs: 0 })
    this.#nats = nats
  }

  /** Reads a whole list over HTTP, in the largest pages that its route allows. */
  async all(path: string, { limit = 1000, api = this.api } = {}): Promise<any[]> {
    const items = []
    const first = `${path}${path.includes('?') ? '&' : '?'}limit=${limit}`
    for (let url: string | null = first; url; ) {
      const page: any = await api.ok('GET', url)
      items.push(...page.items)
      url = page.next && `${first}&after=${encodeURIComponent(page.next)}`
    }
    return items
  }

  /** Polls a run or a rerun over HTTP until it has finished. */
  async finished(path: string, api = this.api) {
    for (; ; await sleep(POLL_MS)) {
      const body = await api.ok('GET', path)
      if (body.status === 'finished') return body
    }
  }

  /** Runs `./drover`, and returns what it printed. */
  async print(args: string[], input = ''): Promise<string> {
    const { PATH, HOME, DROVER_TOOLS } = process.env
    const { DROVER_HOME } = this.stack.env
    const remote = { DROVER_URL: this.api.url, DROVER_API_KEY: this.api.key }
    const child = spawn(DROVER, args, { env: { PATH, HOME, DROVER_TOOLS, DROVER_HOME, ...remote } })
    child.stdin.end(input)
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ])
    if (code !== 0) throw new Error(`drover ${args[0]} exited with ${code}: ${stderr}${stdout}`)
    return stdout
  }

  async cli(args: string[], input?: string) {
    return JSON.parse(await this.print([...args, '--json'], input))
  }

  /** Publishes a request over NATS. `kind` is the end of its subject, such as `.call`. */
  publish(kind: string, request: object): void {
    const body = JSON.stringify({ id: randomUUID(), ...request })
    this.#nats.publish(`drover.requests.${this.id}${kind}`, body)
  }

  /** Runs a turn over NATS, or finds the run `id` again, and returns its outcome. */
  async runOverNats({ id = randomUUID(), ...request }: any, onWaiting?: (reply: any) => void) {
    const replies = this.#nats.subscribe(`drover.replies.${this.id}.${id}`)
    this.publish('', { id, ...request })
    for await (const message of replies) {
      const reply = message.json<any>()
      if (reply.status === 'rejected') throw new Error(reply.error.message)
      if (reply.status === 'waiting') onWaiting?.(reply)
      if (reply.status === 'finished') return reply.ref ? this.api.ok('GET', reply.ref) : reply
    }
  }

  /** Resolves with the first event of a type that a session publishes on NATS from now on. */
  async published(session: string, type: string) {
    const subject = `drover.events.${this.id}.${session}.${type.replace('/', '.')}`
    for await (const message of this.#nats.subscribe(subject)) return message.json<any>()
  }

  /** Follows a session over SSE until its run has finished, and returns the outcome. */
  async follow(session: string) {
    let text = ''
    for await (const event of this.sdk.session(session).events()) {
      if (event.type === 'assistant/message') text = event.data.text
      if (event.type === 'turn/end') return { ...event.data, text }
    }
  }
}

/** Calls `make` with each number below `count`, a few at a time. */
export async function times(count: number, make: (index: number) => Promise<unknown>) {
  const waiting = Array(count).keys()
  const lane = async () => {
    for (const index of waiting) await make(index)
  }
  await Promise.all(Array.from({ length: LANES }, lane))
}

/** Words that do not repeat, so that nothing gains by compressing them. */
export function prose(length: number): string {
  let words = ''
  while (words.length < length) words += `${Math.random().toString(36).slice(2, 8)} `
  return `${words.slice(0, length - 1)}.`
}
