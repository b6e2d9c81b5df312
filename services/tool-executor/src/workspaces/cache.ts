import { hash } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { join } from 'node:path'
import { GetHeads } from '@drover/contracts/store'
import type { Context, ToolInvocation, WorkspaceRef, WorkspaceSize } from '@drover/plugin'
import type { Tree } from '@drover/workspace/trees/types'
import { Copy } from './copy.ts'
import { EMPTY, eachMeasure, exceeds, measure } from './size.ts'
import { Volume } from './volume.ts'

/** One copy of a workspace is for changes. The others serve reads while that one is busy. */
const COPIES = [0, 1, 2]
const MAX_CACHED = 1000
const IDLE_MS = 6 * 3_600_000

/** A copy that is in use. It stays on the disk until `release` is called. */
export interface Lease {
  copy: Copy
  release(): void
}

/** What the cache needs to know about a workspace. */
export interface Wanted {
  workspace: WorkspaceRef
  family: string
  call: ToolInvocation
}

/**
 * This worker's copies of workspaces. Nothing here is needed to recover, so the least recently used
 * copies are deleted when the cache is over its limit.
 */
export class Cache {
  readonly volume: Volume
  readonly #limit: WorkspaceSize
  readonly #store: Context['store']
  readonly #log: Context['log']
  /** By folder, from the least recently used. */
  readonly #copies = new Map<string, Copy>()
  readonly #releases = new EventEmitter().setMaxListeners(0)

  constructor({ workspaces, store, log }: Context, limit: WorkspaceSize) {
    this.volume = new Volume(workspaces.folder)
    this.#limit = limit
    this.#store = store
    this.#log = log
  }

  /** The copy in which the workspace's changes are made. */
  async toChange(wanted: Wanted): Promise<Lease> {
    const copyAt = await this.#finder(wanted)
    return this.lease(copyAt(0), 'writers')
  }

  /**
   * A copy that can be moved to `tree` without disturbing another call. So a read does not start
   * among the changes of a call that has not committed. It does see a job's.
   */
  async toRead(wanted: Wanted, tree: Tree): Promise<Lease> {
    for (;;) {
      const copyAt = await this.#finder(wanted)
      for (const number of COPIES) {
        const copy = copyAt(number)
        const { readers, writers } = copy.users
        if (writers > 0 || (readers > 0 && copy.reading !== tree)) continue
        copy.reading = tree
        return this.lease(copy, 'readers')
      }
      await this.nextRelease(wanted.call)
    }
  }

  lease(copy: Copy, role: keyof Copy['users']): Lease {
    copy.users[role]++
    let isReleased = false
    const release = (): void => {
      if (isReleased) return
      isReleased = true
      copy.users[role]--
      copy.usedAt = Date.now()
      this.#releases.emit('release')
    }
    return { copy, release }
  }

  /** Resolves when any lease is released. */
  async nextRelease({ signal, waitOutsideSlot }: ToolInvocation): Promise<void> {
    await waitOutsideSlot(once(this.#releases, 'release', { signal }).catch(() => {}))
    signal.throwIfAborted()
  }

  /** Deletes idle copies until the disk has this much room. Returns false if it still has not. */
  async makeRoom(needed: WorkspaceSize): Promise<boolean> {
    const isShort = (): boolean => exceeds(needed, this.volume.room())
    await this.#evict(isShort)
    return !isShort()
  }

  /** Deletes the copies that are over the limit, long unused, or were last used by a deleted session. */
  async sweep(): Promise<void> {
    if (this.#copies.size === 0) return
    for (const copy of [...this.#copies.values()])
      if (copy.isIdle) copy.homeSize ??= await measure(copy.home, this.#limit)
    await this.#evict(({ usedAt }) => Date.now() - usedAt > IDLE_MS || this.#isOverLimit())
    await this.volume.trim()
    const uids = new Set([...this.#copies.values()].map(({ session }) => session))
    const heads = await this.#store.ask(undefined, GetHeads, { uids: [...uids] })
    await this.#evict(({ session }) => uids.has(session) && !(session in heads))
  }

  async close(): Promise<void> {
    for (const copy of this.#copies.values()) copy.retire()
    this.#copies.clear()
    await this.volume.close()
  }

  /** Returns a function that finds or makes one of a workspace's copies, by its number. */
  async #finder({ workspace, family, call }: Wanted): Promise<(number: number) => Copy> {
    await this.volume.trim()
    const slot = await this.volume.slot()
    // A key can be given to a new workspace after the old one was erased, but a family cannot.
    const name = hash('sha256', `${family} ${workspace.key}`).slice(0, 32)
    return (number) => {
      const folder = join(slot.path, `${name}-${number}`)
      let copy = this.#copies.get(folder)
      if (copy && !copy.isIntact) {
        void this.#drop(copy)
        copy = undefined
      }
      copy ??= new Copy(workspace, family, slot, folder)
      copy.session = call.session.uid
      this.#copies.delete(folder)
      this.#copies.set(folder, copy)
      return copy
    }
  }

  #isOverLimit(): boolean {
    const copies = [...this.#copies.values()]
    const total = eachMeasure((key) =>
      copies.reduce((sum, { size, homeSize = EMPTY }) => sum + size[key] + homeSize[key], 0),
    )
    return copies.length > MAX_CACHED || exceeds(total, this.#limit)
  }

  async #evict(isDue: (copy: Copy) => boolean): Promise<void> {
    for (const copy of this.#copies.values()) if (copy.isIdle && isDue(copy)) await this.#drop(copy)
  }

  async #drop(copy: Copy): Promise<void> {
    const { state } = copy.workspace
    this.#copies.delete(state)
    copy.retire()
    if (copy.slot.isHeld)
      await this.volume
        .discard(state)
        .catch((err: unknown) => this.#log.warn({ err }, 'could not delete a copy of a workspace'))
  }
}
