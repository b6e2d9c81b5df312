import { setTimeout as sleep } from 'node:timers/promises'
import { Api } from '../fixture/api.ts'
import { play } from '../fixture/model.ts'
import type { NatsClient } from '../fixture/nats.ts'
import { API_KEY } from '../fixture/stack.ts'
import { TOOLS } from './deployment.ts'
import { appendCall } from './files.ts'
import type { Event } from './invariants.ts'
import { Random } from './random.ts'

/** An answer that a lost commit explains: what the request names is gone, or is no longer in that state. */
class Forgotten extends Error {}

/** Callers that do what the docs ask of them, and write down all that they are told. */
export class Callers {
  readonly accepted: { session: string; content: string }[] = []
  readonly outcomes: { id: string; session: string; reason: string; error?: object }[] = []
  readonly clients: { session: string; events: Event[] }[] = []
  readonly sessions = new Set<string>()
  /** The workspaces that turns have changed, by name or by their own session's id. */
  readonly workspaces = new Map<string, { sessions: Set<string>; uploads: string[] }>()
  /** The runs that have no outcome yet, and how each was asked for. */
  readonly open = new Map<string, string>()
  readonly problems: string[] = []
  /** Commits may be lost. A caller whose run or session has gone asks for it again. */
  readonly lossy: boolean
  readonly #apis: Api[]
  readonly #bus: NatsClient
  readonly #seed: number
  readonly #stopped = new AbortController()
  readonly #replies = new Map<string, (reply: any) => void>()
  /** Sessions that are between turns, and so may be given another. */
  readonly #idle: string[] = []

  constructor(urls: readonly string[], bus: NatsClient, seed: number, lossy = false) {
    this.lossy = lossy
    this.#apis = urls.map((url) => new Api(url, API_KEY))
    this.#bus = bus
    this.#seed = seed
    bus.nc.subscribe('drover.replies.default.*', {
      callback: (_, message) => this.#replies.get(message.subject.split('.')[3]!)?.(message.json()),
    })
  }

  stop() {
    this.#stopped.abort()
  }

  /** Repeats a request, on any replica, until it has an answer that is neither 429 nor 503. */
  ask(method: string, path: string, body?: object | string, headers?: Record<string, string>) {
    return this.#repeat(`${method} ${path}`, (api) => api.send(method, path, body, headers))
  }

  /** A file's text, or nothing if there is no such file. */
  download(session: string, path: string): Promise<string> {
    return this.#repeat(`download of ${path}`, async (api) => {
      const response = await api.fetch('GET', `/v1/sessions/${session}/files/${path}`)
      const [{ status, headers }, body] = [response, await response.text()]
      return status === 404 ? { status: 200, headers, body: '' } : { status, headers, body }
    })
  }

  async #repeat(
    what: string,
    send: (api: Api) => Promise<{ status: number; headers: Headers; body: any }>,
  ): Promise<any> {
    for (let attempt = Math.floor(Math.random() * 2); ; attempt++) {
      const reply = await send(this.#apis[attempt % this.#apis.length]!).catch(() => undefined)
      if (reply && reply.status < 300) return reply.body
      if (reply && !([429, 503].includes(reply.status) && reply.headers.has('retry-after')))
        throw new ([404, 409].includes(reply.status) ? Forgotten : Error)(
          `${what}: ${reply.status} ${JSON.stringify(reply.body)}`,
        )
      await this.#wait(200)
    }
  }

  /** Undefined if what it needs has been lost, and losses are expected. */
  unlessLost<Result>(work: Promise<Result>): Promise<Result | undefined> {
    return work.catch((error) =>
      this.lossy && error instanceof Forgotten ? undefined : Promise.reject(error),
    )
  }

  async approve(session: string) {
    for (const approval of (await this.ask('GET', `/v1/approvals?session=${session}`)).items)
      await this.ask('POST', `/v1/approvals/${approval.id}`, { decision: 'allow' })
  }

  /** Resolves once the turn has its outcome. */
  async turn(number: number) {
    const random = new Random(this.#seed * 1_000_003 + number)
    const id = `run-${number}`
    const way = random.pick([
      'wait',
      'wait',
      'wait',
      'poll',
      'bus',
      'bus',
      'follow',
      'follow',
      'steer',
      'cancel',
      'approve',
      'files',
      'upload',
    ] as const)
    const reuses = ['wait', 'poll', 'bus'].includes(way)
    const session = (reuses && random.chance(0.3) && this.#idle.pop()) || `session-${number}`
    let calls = 0
    const call = (name = random.pick(TOOLS)): [string, object] => [
      name,
      { text: `${id}.${++calls}` },
    ]
    const steps = Array.from({ length: random.between(0, 2) }, () =>
      Array.from({ length: random.between(1, 3) }, () => call()),
    )
    if (number % 4 === 0) steps.push([['sleep', { seconds: random.between(100, 2000) / 1000 }]])
    const request = {
      id,
      session,
      ...(way === 'files' || way === 'upload'
        ? this.#changeFiles(number, session, random)
        : {
            agent: way === 'approve' ? 'careful' : 'busy',
            content: play(call('effect'), ...steps),
          }),
    }
    this.open.set(id, `${way} in ${session}`)
    try {
      let outcome: any
      while (!outcome)
        outcome = await this.unlessLost(
          way === 'bus' ? this.#overBus(request) : this.#overHttp(request, way, random),
        )
      this.#accept(request)
      this.outcomes.push({ id, session, reason: outcome.reason, error: outcome.error })
      if (outcome.reason !== 'completed' && !(way === 'cancel' && outcome.reason === 'cancelled'))
        throw new Error(`it ended with ${outcome.reason}: ${JSON.stringify(outcome.error)}`)
      if (reuses && random.chance(0.5)) this.#idle.push(session)
    } catch (error) {
      if (this.#stopped.signal.aborted) return
      this.problems.push(`${id} (${this.open.get(id)}): ${(error as Error).message}`)
    }
    this.open.delete(id)
  }

  /** Every other such turn shares its workspace with the turns that start at about the same time. */
  #changeFiles(number: number, session: string, random: Random) {
    const workspace = random.chance(0.5) ? `shared-${Math.floor(number / 50)}` : undefined
    const used = this.workspaces.get(workspace ?? session) ?? { sessions: new Set(), uploads: [] }
    this.workspaces.set(workspace ?? session, used)
    used.sessions.add(session)
    const calls = Array.from({ length: random.between(1, 4) }, (_, index) =>
      appendCall(`run-${number}.${index}`, random.between(0, 200)),
    )
    return { agent: 'coder', workspace, content: play(...calls) }
  }

  #wait(ms: number) {
    return sleep(ms).then(() => this.#stopped.signal.throwIfAborted())
  }

  #accept({ session, content }: { session: string; content: string }) {
    this.sessions.add(session)
    this.accepted.push({ session, content })
  }

  async #overHttp(
    request: { id: string; session: string; content: string; workspace?: string },
    way: string,
    random: Random,
  ) {
    if (way === 'wait') return this.ask('POST', '/v1/runs', request)
    const { id, session } = request
    await this.ask('POST', '/v1/runs', request, { prefer: 'respond-async' })
    this.#accept(request)
    const post = (path: string, body: object) =>
      this.#wait(random.between(0, 200)).then(() =>
        this.ask('POST', `/v1/sessions/${session}/${path}`, body, {
          'idempotency-key': `${id} ${path}`,
        }),
      )
    const steer = { content: `Steer ${id}`, mode: 'steer' }
    if (way === 'steer')
      await post('messages', steer).then(() => this.#accept({ session, ...steer }))
    if (way === 'cancel') await post('cancel', {})
    if (way === 'upload') {
      await this.#wait(random.between(0, 300))
      await this.ask('PUT', `/v1/sessions/${session}/files/${id}`, id)
      this.workspaces.get(request.workspace ?? session)!.uploads.push(id)
    }
    if (way === 'follow') await this.#follow(session, random)
    for (; ; await this.#wait(300)) {
      const status = await this.ask('GET', `/v1/runs/${id}`)
      if (status.status === 'finished') return status
      if (status.status === 'waiting') await this.approve(session)
    }
  }

  /** Resumes on any replica, until the turn's end. */
  async #follow(session: string, random: Random) {
    const events: Event[] = []
    const isEnd = ({ type }: Event) => type === 'turn/end'
    while (!events.some(isEnd)) {
      // The seq to resume from may be one that the log has lost.
      const headers = { 'last-event-id': `${this.lossy ? 0 : (events.at(-1)?.seq ?? 0)}` }
      const stream = await random
        .pick(this.#apis)
        .follow(session, headers)
        .catch(() => undefined)
      if (stream?.response.status === 404) throw new Forgotten(`following ${session}: 404`)
      let open = stream !== undefined
      void stream?.ended.then(() => (open = false))
      try {
        do await this.#wait(100)
        while (open && !stream?.items.some(isEnd))
      } finally {
        stream?.close()
      }
      for (const { id, ...event } of stream?.items ?? []) if (id) events.push(event)
    }
    this.clients.push({ session, events })
  }

  /** This caller listens on core NATS, so it can miss a reply. It then asks again, which brings the latest. */
  async #overBus(request: { id: string; session: string; content: string }) {
    let latest: any
    this.#replies.set(request.id, (reply) => {
      if (!latest && reply.status !== 'rejected') this.#accept(request)
      if (latest?.status !== 'finished') latest = reply
    })
    for (let askedAt = 0; latest?.status !== 'finished'; await this.#wait(50)) {
      if (latest?.status === 'rejected')
        throw new Error(`rejected: ${JSON.stringify(latest.error)}`)
      if (Date.now() - askedAt < (latest ? 10_000 : 2000)) continue
      askedAt = Date.now()
      await this.#bus.request(request).catch(() => {})
    }
    this.#replies.delete(request.id)
    return latest
  }
}
