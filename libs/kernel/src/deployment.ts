import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '@drover/contracts/errors'
import type { Logger } from 'pino'
import type { Fleet } from './fleet.ts'
import { sources } from './sources.ts'

const WATCH_MS = 200
/** The timeout of a reload. Without it, a row that waits for a server would block it for ever. */
const RELOAD_MS = 60_000
const SETTLE_MS = 5000

/**
 * Resolves once the fleet is ready, or after 5 s. Some faults, such as a broken sandbox, persist.
 */
export async function settle(fleet: Fleet): Promise<void> {
  for (let waited = 0; waited < SETTLE_MS && fleet.problems().length > 0; waited += 10)
    await sleep(10)
}

/** Holds the process's current fleet, and replaces it on a reload without interrupting work. */
export class Deployment {
  fleet: Fleet
  readonly #load: () => Promise<Fleet>
  readonly #log: Logger
  readonly #retiring = new Map<AbortController, Promise<void>>()
  readonly #stopping = new AbortController()
  #latest: Promise<unknown> = Promise.resolve()

  constructor(fleet: Fleet, load: () => Promise<Fleet>, log: Logger) {
    this.fleet = fleet
    this.#load = load
    this.#log = log
  }

  start(): Promise<void> {
    const started = this.fleet.start()
    this.#latest = started.catch(() => {})
    return started
  }

  /** Reloads run one at a time. A failed reload logs why, and leaves the old tree running. */
  reload(): Promise<unknown> {
    this.#latest = this.#latest.then(() =>
      this.#stopping.signal.aborted ? undefined : this.#replace(),
    )
    return this.#latest
  }

  /**
   * Reloads when a source file changes. It waits until the file is stable, to avoid a partial
   * write.
   */
  async watch(): Promise<void> {
    for (
      let seen = '';
      !this.#stopping.signal.aborted;
      await sleep(WATCH_MS, undefined, { ref: false })
    ) {
      const changes = sources.changes()
      if (changes && changes === seen) await this.reload()
      seen = changes
    }
  }

  /** Drains every fleet. Work that is unfinished when `deadline` aborts is abandoned. */
  async stop(deadline: AbortSignal): Promise<void> {
    this.#stopping.abort()
    deadline.addEventListener('abort', () => {
      for (const controller of this.#retiring.keys()) controller.abort()
    })
    await this.fleet.stop(deadline, Promise.all([...this.#retiring.values()]))
  }

  async #replace(): Promise<void> {
    sources.reset()
    let next: Fleet | undefined
    const waiting = new AbortController()
    try {
      next = await this.#load()
      const timeout = sleep(RELOAD_MS, undefined, {
        signal: AbortSignal.any([this.#stopping.signal, waiting.signal]),
      }).then(() => {
        throw new Error(`it did not start in ${RELOAD_MS / 1000} s: ${next?.problems().join('; ')}`)
      })
      await Promise.race([next.startTogether(), timeout])
      await Promise.race([settle(next), timeout])
      ;[this.fleet, next] = [next, this.fleet]
      this.#log.info('reloaded: new work runs under the new tree')
      for (const problem of this.fleet.problems()) this.#log.warn(`not ready: ${problem}`)
    } catch (error) {
      if (!this.#stopping.signal.aborted)
        this.#log.error(`not reloaded, so the old tree keeps running: ${messageOf(error)}`)
    }
    waiting.abort()
    if (next) this.#retire(next)
  }

  /** Drains a replaced fleet. Its running calls have no deadline, unless the process stops. */
  #retire(fleet: Fleet): void {
    const deadline = new AbortController()
    const retired = fleet
      .retire(deadline.signal)
      .catch((err: unknown) => this.#log.error({ err }, 'a tree could not be unloaded'))
      .finally(() => this.#retiring.delete(deadline))
    this.#retiring.set(deadline, retired)
  }
}
