import { setTimeout as sleep } from 'node:timers/promises'
import {
  FairSemaphore,
  type ToolInvocation,
  type WorkspaceRef,
  type Workspaces,
} from '@drover/plugin'

/** A lock that takes longer than this to acquire is held by someone else. */
const UNCONTENDED_MS = 100

/**
 * Lets one call at a time change a workspace, across all workers. A waiting call releases its slot.
 */
export class ChangeLock {
  readonly #workspaces: Workspaces
  /**
   * This worker's calls queue here by workspace, so that only the first waits for the file lock.
   */
  readonly #queues = new Map<string, { first: FairSemaphore; calls: number }>()

  constructor(workspaces: Workspaces) {
    this.#workspaces = workspaces
  }

  async hold<T>(workspace: WorkspaceRef, call: ToolInvocation, task: () => Promise<T>): Promise<T> {
    const { signal } = call
    const queue = this.#queues.get(workspace.key) ?? { first: new FairSemaphore(1), calls: 0 }
    this.#queues.set(workspace.key, queue)
    const keepSlotMs = queue.calls++ === 0 ? UNCONTENDED_MS : 0

    const locked = Promise.withResolvers<void>()
    const isSlow = Promise.race([locked.promise.then(() => false), sleep(keepSlotMs, true)])
    const inSlot = isSlow.then((slow) => (slow ? call.waitOutsideSlot(locked.promise) : undefined))
    const run = async (): Promise<T> => {
      locked.resolve()
      await inSlot
      signal.throwIfAborted()
      return task()
    }
    try {
      return await queue.first.run(
        call.tenant,
        () => this.#workspaces.exclusive(workspace, 'changes', signal, run),
        { signal },
      )
    } finally {
      locked.resolve()
      if (--queue.calls === 0) this.#queues.delete(workspace.key)
    }
  }
}
