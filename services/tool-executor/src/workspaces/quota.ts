import { hasCode, messageOf } from '@drover/contracts/errors'
import { ToolError, type WorkspaceSize } from '@drover/plugin'
import { errnoOf } from '@drover/workspace/folder'
import type { Cache } from './cache.ts'
import type { Copy } from './copy.ts'
import { diskFull, EMPTY, eachMeasure, exceeds, measure, tooLarge, watchGrowth } from './size.ts'

export function isDiskFull(error: unknown): boolean {
  return (
    error instanceof Error && ['ENOSPC', 'EDQUOT', 'QUOTA_EXCEEDED'].includes(errnoOf(error) ?? '')
  )
}

/**
 * Limits the growth of one copy. Its files and its HOME may each reach the workspace's limit. They
 * may also grow by no more than the room that this leaves on the disk, so they cannot fill it.
 */
export class Quota {
  readonly #copy: Copy
  readonly #cache: Cache
  readonly #limit: WorkspaceSize

  constructor(copy: Copy, cache: Cache, limit: WorkspaceSize) {
    this.#copy = copy
    this.#cache = cache
    this.#limit = limit
  }

  /** Calls `onExcess` if the copy grows too large, until the returned function is called. */
  watch(onExcess: (error: ToolError) => void): () => void {
    const stop = new AbortController()
    const home = this.#copy.homeSize ?? EMPTY
    const growth = {
      room: () => this.#cache.volume.room(),
      headroom: this.#headroom(this.#copy.size, home, EMPTY),
      check: () => this.#check(this.#copy.homeSize ?? home),
    }
    watchGrowth(growth, stop.signal).catch((error: unknown) => {
      if (error instanceof ToolError && !stop.signal.aborted) onExcess(error)
    })
    return () => stop.abort()
  }

  /** Runs an upload under the limit that applies now. */
  async within<T>(upload: (limit: WorkspaceSize) => Promise<T>): Promise<T> {
    const { size } = this.#copy
    await this.#cache.volume.trim()
    const room = this.#cache.volume.room()
    const limit = eachMeasure((key) =>
      Math.min(this.#limit[key], size[key] + Math.max(0, room[key])),
    )
    try {
      return await upload(limit)
    } catch (error) {
      if (isDiskFull(error)) throw diskFull()
      if (!hasCode(error, 'TOO_LARGE'))
        throw new Error(`The files could not be stored: ${messageOf(error)}.`)
      if (!exceeds(this.#limit, limit)) throw tooLarge('The workspace', this.#limit)
      await this.#check(this.#copy.homeSize ?? EMPTY)
      if (!exceeds(this.#cache.volume.room(), room)) throw diskFull()
      return this.within(upload)
    }
  }

  /** Measures the copy. Throws if it is too large, and otherwise returns its headroom. */
  async #check(homeBefore: WorkspaceSize): Promise<WorkspaceSize> {
    const copy = this.#copy
    // A workspace that is over its limit already may stay so.
    const limit = eachMeasure((key) => Math.max(this.#limit[key], copy.size[key]))
    const files = await measure(copy.workspace.root, limit)
    if (exceeds(files, limit)) throw tooLarge('The workspace', this.#limit)
    const home = await measure(copy.home, this.#limit)
    if (exceeds(home, this.#limit)) throw tooLarge('HOME', this.#limit)
    const grown = eachMeasure(
      (key) => Math.max(0, files[key] - copy.size[key]) + Math.max(0, home[key] - homeBefore[key]),
    )
    const needed = eachMeasure((key) => grown[key] || -Infinity)
    if (!(await this.#cache.makeRoom(needed))) throw diskFull()
    return this.#headroom(files, home, grown)
  }

  #headroom(files: WorkspaceSize, home: WorkspaceSize, grown: WorkspaceSize): WorkspaceSize {
    const room = this.#cache.volume.room()
    return eachMeasure((key) =>
      Math.max(
        0,
        Math.min(this.#limit[key] - Math.max(files[key], home[key]), (room[key] - grown[key]) / 2),
      ),
    )
  }
}
