import { setTimeout as sleep } from 'node:timers/promises'
import type { Api } from '../fixture/api.ts'
import { play } from '../fixture/model.ts'
import type { NatsClient } from '../fixture/nats.ts'
import { until } from '../fixture/processes.ts'

const MAX_RUNS = 2000
const MAX_MS = 600_000
const PAUSE_MS = 100

export interface Run {
  id: string
  session: string
  content: string
}

/** Callers that start runs until they are stopped. Each run has a session of its own, and two effects. */
export class Load {
  /** Where HTTP callers send their requests, in rotation, as a load balancer would. */
  apis: Api[]
  readonly byHttp: Run[] = []
  readonly byBus: Run[] = []
  /** Why a caller gave up, if one has. */
  failure: unknown
  readonly #nats: NatsClient
  readonly #deadline = Date.now() + MAX_MS
  readonly #callers: Promise<unknown>
  #stopped = false
  #runs = 0
  #requests = 0

  constructor(apis: Api[], nats: NatsClient) {
    this.apis = apis
    this.#nats = nats
    const sends = [this.#overHttp, this.#overHttp, this.#overHttp, this.#overBus]
    this.#callers = Promise.all(sends.map((send) => this.#call(send)))
    this.#callers.catch((error) => (this.failure = error))
  }

  /** Rejects if a caller got an answer that it could not retry. */
  async stop(): Promise<void> {
    this.#stopped = true
    await this.#callers
  }

  async #call(send: (run: Run) => Promise<void>): Promise<void> {
    while (!this.#stopped && this.#runs < MAX_RUNS && Date.now() < this.#deadline) {
      const id = `run-${this.#runs++}`
      await send({
        id,
        session: id,
        content: play(['effect', { text: `${id} a` }], ['effect', { text: `${id} b` }]),
      })
      await sleep(PAUSE_MS)
    }
  }

  readonly #overHttp = async (run: Run): Promise<void> => {
    for (; Date.now() < this.#deadline; await sleep(PAUSE_MS)) {
      const api = this.apis[this.#requests++ % this.apis.length]!
      const reply = await api
        .send('POST', '/v1/runs', run, { prefer: 'respond-async' })
        .catch(() => undefined)
      if (!reply || reply.status === 503) continue
      if (reply.status >= 300)
        throw new Error(`${run.id}: ${reply.status} ${JSON.stringify(reply.body)}`)
      return void this.byHttp.push(run)
    }
    throw new Error(`${run.id} was never accepted`)
  }

  /** It is not sent again once the stream has it, so a request that is dropped shows. */
  readonly #overBus = async (run: Run): Promise<void> => {
    await until(`the stream to take ${run.id}`, () =>
      this.#nats.request(run).then(
        () => true,
        () => false,
      ),
    )
    this.byBus.push(run)
    await sleep(PAUSE_MS)
  }
}
