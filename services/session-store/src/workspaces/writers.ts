/**
 * Lets one call at a time write to a workspace, in the order in which they asked.
 *
 * The line is in PostgreSQL, so it binds all stores and lanes. A place in it counts only while the
 * session's ledger shows its delivery, so whatever ends a call or takes it back frees the workspace
 * too. Whoever waits behind such a place deletes it. That revokes its draft, and so fences off a
 * worker that is still running.
 */
import { setTimeout as sleep } from 'node:timers/promises'
import { DroverError } from '@drover/contracts/errors'
import { laneAt } from '@drover/contracts/subjects'
import type { Draft, WorkspaceName } from '@drover/contracts/workspaces'
import type { StoreContext } from '../log/journal.ts'
import { callHeldWith } from '../log/pending.ts'
import * as drafts from '../postgres/drafts.ts'
import { isUniqueViolation } from '../postgres/failures.ts'

/** How soon a waiting call notices that its turn has come through another store's commit. */
const POLL_MS = 50
/** The time between readings grows with the number of lines, so that their rate has a limit. */
const POLL_MS_PER_LINE = 2
const PROBE_MS = 500

/** This store's calls that wait for one workspace. They share each reading of its line. */
interface Waiting {
  calls: number
  next?: Promise<drafts.Place[]>
  hurry: PromiseWithResolvers<void>
}

type Dependencies = Pick<StoreContext, 'bus' | 'database' | 'persistence'>

export class Writers {
  readonly #deps: Dependencies
  readonly #waiting = new Map<string, Waiting>()

  constructor(deps: Dependencies) {
    this.#deps = deps
  }

  get isAnyWaiting(): boolean {
    return this.#waiting.size > 0
  }

  /**
   * Puts a call in line, and returns its draft if it is the writer. With `signal`, it waits for
   * that. `lost` means that the call's place is gone.
   */
  async open(call: drafts.Candidate, signal?: AbortSignal): Promise<Draft | 'busy' | 'lost'> {
    const { db } = this.#deps.database
    const opened = await drafts.joinLine(db, call)
    if (opened) return opened
    for (let line = await this.#advance(call); ; line = await this.#nextLine(call)) {
      const place = line.find(({ token }) => token === call.token)
      if (!place) return 'lost'
      if (place.isWriter) return (await drafts.rebase(db, call.tenant, place.id)) ?? 'lost'
      if (!signal) return 'busy'
      // A store that is stopping aborts too. The call keeps its place, and asks another.
      if (signal.aborted) throw new DroverError('UNAVAILABLE', 'the wait was interrupted')
    }
  }

  /** The workspace's writer may have ended, so its line is read at once. */
  hurry(key: string): void {
    this.#waiting.get(key)?.hurry.resolve()
  }

  /** Whether the call that has this place is still with its worker. */
  async isLive({ session, token }: Pick<drafts.Place, 'session' | 'token'>): Promise<boolean> {
    const { bus, persistence } = this.#deps
    const record = await persistence.load(session)
    const worker = record && callHeldWith(record.ledger, token)?.worker
    if (!worker) return false
    // Nobody takes calls back in a lane whose processes have all ended, as a killed `drover run`.
    if (laneAt(worker) === laneAt(bus.address)) return true
    return (await bus.probe(worker, PROBE_MS)) !== 'absent'
  }

  async #nextLine(workspace: WorkspaceName): Promise<drafts.Place[]> {
    const waiting = this.#waiting.get(workspace.key) ?? { calls: 0, hurry: Promise.withResolvers() }
    this.#waiting.set(workspace.key, waiting)
    waiting.calls++
    const pollMs = Math.max(POLL_MS, POLL_MS_PER_LINE * this.#waiting.size)
    waiting.next ??= Promise.race([sleep(pollMs), waiting.hurry.promise]).then(() => {
      waiting.next = undefined
      waiting.hurry = Promise.withResolvers()
      return this.#advance(workspace)
    })
    try {
      return await waiting.next
    } finally {
      // A call that goes on waiting is back before this runs, so a `hurry` is not lost.
      setImmediate(() => --waiting.calls === 0 && this.#waiting.delete(workspace.key))
    }
  }

  /** Removes ended calls from the front of the line, and makes the first live one the writer. */
  async #advance({ tenant, key }: WorkspaceName): Promise<drafts.Place[]> {
    const { db } = this.#deps.database
    const line = await drafts.lineOf(db, key)
    for (const [index, place] of line.entries()) {
      if (!(await this.isLive(place))) {
        await drafts.dropDraft(db, tenant, place.id)
        continue
      }
      try {
        if (!place.isWriter) await drafts.promote(db, place.id)
        place.isWriter = true
      } catch (error) {
        // Another store saw the line a moment earlier, and has chosen the writer.
        if (!isUniqueViolation(error)) throw error
      }
      return line.slice(index)
    }
    return []
  }
}
