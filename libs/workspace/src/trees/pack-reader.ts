import { DroverError } from '@drover/contracts/errors'
import { FairSemaphore, type Release } from '@drover/kernel/fair-semaphore'
import { LRUCache } from 'lru-cache'
import { decodeListing, type Entry, hashOf, type Part, toText } from './entries.ts'
import { pace } from './pace.ts'
import { decompress, discard, PACK_BYTES, type PackStore } from './packs.ts'

const READ_AHEAD = 4
/** Bounds the packs that are being fetched, or are waiting to be used. */
const downloads = new FairSemaphore(8, { perTenant: 6 })

/** Uncompressed packs, by key. */
export type PackCache = LRUCache<string, Buffer>

export function newPackCache(): PackCache {
  return new LRUCache({
    maxSize: 8 * PACK_BYTES,
    sizeCalculation: (content) => content.length + 1024,
    // What has been erased must not linger here.
    ttl: 30_000,
    ttlAutopurge: true,
  })
}

/** The bytes of a part, once they are verified. `path` names the file in an error. */
export function extract(content: Buffer | undefined, part: Part, path: string): Buffer {
  const bytes = content?.subarray(part.offset, part.offset + part.size)
  if (bytes && hashOf(bytes) === part.hash) return bytes
  const file = path ? toText(path) : "the workspace's root folder"
  const fault = content ? 'is damaged in' : 'is missing from'
  throw new DroverError(
    'INTERNAL',
    `${file} cannot be read: its object ${part.pack} ${fault} the object store`,
  )
}

/** Reads parts and listings, and fetches each pack once while it stays in the cache. */
export class PackReader {
  readonly #packs: PackStore
  readonly #cache: PackCache
  readonly #loading = new Map<string, Promise<Buffer | undefined>>()

  constructor(packs: PackStore, cache: PackCache) {
    this.#packs = packs
    this.#cache = cache
  }

  async read(part: Part, path: string): Promise<Buffer> {
    const content = await this.#load(part.pack)
    try {
      return extract(content, part, path)
    } catch (error) {
      this.#cache.delete(this.#packs.prefix + part.pack)
      throw error
    }
  }

  /** A file's contents, or a link's target. */
  async *contents({ kind, target, parts }: Entry, path: string): AsyncGenerator<Uint8Array> {
    if (kind === 'link') yield Buffer.from(target, 'latin1')
    for (const part of parts) yield await this.read(part, path)
  }

  /** A folder's entries, sorted by name. Anything but a folder has none. */
  async entries(folder: Entry | undefined, path: string): Promise<Entry[]> {
    const [listing] = folder?.kind === 'folder' ? folder.parts : []
    return listing ? decodeListing(await this.read(listing, path)) : []
  }

  /** The entries of several versions of a folder, side by side and sorted by name. */
  async align(
    folders: readonly (Entry | undefined)[],
    path: string,
  ): Promise<[name: string, versions: (Entry | undefined)[]][]> {
    await pace(this.#packs.signal)
    const listings = await Promise.all(folders.map((folder) => this.entries(folder, path)))
    const maps = listings.map((entries) => new Map(entries.map((entry) => [entry.name, entry])))
    const names = new Set(listings.flat().map(({ name }) => name))
    return [...names].sort().map((name) => [name, maps.map((map) => map.get(name))])
  }

  /** Starts to fetch the listing of a folder that will be read soon. */
  prefetch({ kind, parts: [listing] }: Entry): void {
    // The read that follows reports a failure.
    if (kind === 'folder' && listing) this.#load(listing.pack).catch(() => {})
  }

  /** Yields whole packs in order, and fetches a few ahead. Each is valid until the next. */
  async *each(packs: Iterable<string>): AsyncGenerator<[pack: string, content?: Buffer]> {
    const { tenant, signal } = this.#packs
    const waiting = [...packs].reverse()
    const ahead: { pack: string; slot: Promise<Release>; content: Promise<Buffer | undefined> }[] =
      []
    try {
      while (waiting.length + ahead.length > 0) {
        for (const pack of waiting.splice(ahead.length - READ_AHEAD).reverse()) {
          const slot = downloads.acquire(tenant, { signal })
          const content = slot.then(() => this.#fetch(pack))
          content.catch(() => {})
          ahead.push({ pack, slot, content })
        }
        const { pack, slot, content } = ahead[0] as (typeof ahead)[number]
        const bytes = await content
        yield [pack, bytes]
        if (bytes) discard(bytes)
        ahead.shift()
        ;(await slot)()
      }
    } finally {
      for (const { slot, content } of ahead)
        void Promise.allSettled([slot, content]).then(([held]) => {
          if (held.status === 'fulfilled') held.value()
        })
    }
  }

  async #load(pack: string): Promise<Buffer | undefined> {
    const known = this.#cache.get(this.#packs.prefix + pack) ?? this.#loading.get(pack)
    if (known) return known
    const { tenant, signal } = this.#packs
    const loading = downloads.run(tenant, () => this.#fetch(pack), { signal })
    this.#loading.set(pack, loading)
    const content = await loading.finally(() => this.#loading.delete(pack))
    this.#cache.set(this.#packs.prefix + pack, content)
    return content
  }

  async #fetch(pack: string): Promise<Buffer | undefined> {
    const data = await this.#packs.get(pack)
    return data && decompress(data).finally(() => discard(data))
  }
}
