import { randomBytes } from 'node:crypto'
import { DroverError } from '@drover/contracts/errors'
import { FairSemaphore, type Release } from '@drover/kernel/fair-semaphore'
import { byName, type Entry, encodeListing, hashOf, type Part, toText } from './entries.ts'
import { compress, discard, PACK_BYTES, type PackStore } from './packs.ts'

/** A pack up to this size needs no slot, so a small change never queues behind large ones. */
const SMALL_BYTES = 256 * 1024
/** Bounds the larger packs that are being filled, compressed or uploaded. */
const uploads = new FairSemaphore(6, { perTenant: 4 })
const NAME = /^(?!\.\.?$)[^/\0\u0100-\uffff]{1,255}$/

interface OpenPack {
  name: string
  buffer: Buffer
  used: number
  release?: Release
}

/**
 * Appends parts to packs, and uploads each pack once it is full. Nothing that it returns may be
 * committed before `finish` has resolved. Make one call at a time.
 */
export class PackWriter implements AsyncDisposable {
  readonly #packs: PackStore
  readonly #draft: string
  readonly #uploading = new Set<Promise<void>>()
  /** Large buffers to use again. Fresh memory costs more than filling it does. */
  readonly #spare: Buffer[] = []
  #failure: { error: unknown } | undefined
  #open: OpenPack | undefined

  constructor(packs: PackStore, draft: string) {
    if (!/^[\w-]+$/.test(draft))
      throw new DroverError('INVALID_REQUEST', `"${draft}" is not the id of a draft`)
    this.#packs = packs
    this.#draft = draft
  }

  /** Space for the next part. Fill it, and call `keep` unless the part is stored already. */
  async reserve(size: number): Promise<Buffer> {
    if (this.#failure) throw this.#failure.error
    if (this.#open && this.#open.used + size > PACK_BYTES) this.#flush()
    this.#open ??= {
      name: `${this.#draft}.${randomBytes(9).toString('hex')}`,
      buffer: Buffer.allocUnsafe(SMALL_BYTES),
      used: 0,
    }
    const pack = this.#open
    if (pack.used + size > pack.buffer.length) {
      const { tenant, signal } = this.#packs
      pack.release = await uploads.acquire(tenant, { signal })
      const larger =
        (size <= PACK_BYTES && this.#spare.pop()) || Buffer.allocUnsafe(Math.max(PACK_BYTES, size))
      pack.buffer.copy(larger, 0, 0, pack.used)
      discard(pack.buffer)
      pack.buffer = larger
    }
    return pack.buffer.subarray(pack.used, pack.used + size)
  }

  /** Makes a part of the first `size` bytes that were reserved. */
  keep(size: number, hash: string): Part {
    const pack = this.#open as OpenPack
    const part = { pack: pack.name, offset: pack.used, size, hash }
    pack.used += size
    if (pack.used >= PACK_BYTES) this.#flush()
    return part
  }

  /** Stores a file's contents, and returns its entry. */
  async file(entry: Entry, data: Uint8Array | AsyncIterable<Uint8Array>): Promise<Entry> {
    const parts: Part[] = []
    for await (const piece of inPieces(data instanceof Uint8Array ? [data] : data))
      parts.push(await this.#add(piece, hashOf(piece)))
    return { ...entry, size: parts.reduce((sum, { size }) => sum + size, 0), parts }
  }

  /** Stores a folder's listing, unless `entry` has the same one, and returns its new entry. */
  async folder(entry: Entry, children: readonly Entry[]): Promise<Entry> {
    const folder: Entry = { ...entry, size: 0, count: children.length, parts: [] }
    for (const { name, size, count } of children) {
      // No disk would take it, so the tree could never be restored.
      if (!NAME.test(name))
        throw new DroverError('INVALID_REQUEST', `${toText(name)}: name too long, or not allowed`)
      folder.size += size
      folder.count += count
    }
    if (children.length === 0) return folder
    const listing = encodeListing(children.toSorted(byName))
    const hash = hashOf(listing)
    const [earlier] = entry.parts
    folder.parts = [earlier?.hash === hash ? earlier : await this.#add(listing, hash)]
    return folder
  }

  /** Call it between contents and listings, so that reading a listing fetches little else. */
  separate(): void {
    if (this.#open?.release) this.#flush()
  }

  /** Resolves once every part is in the object store. */
  async finish(): Promise<void> {
    this.#flush()
    await Promise.all(this.#uploading)
    if (this.#failure) throw this.#failure.error
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#open?.release?.()
    this.#open = undefined
    await Promise.all(this.#uploading)
    for (const buffer of this.#spare.splice(0)) discard(buffer)
  }

  async #add(content: Uint8Array, hash: string): Promise<Part> {
    const space = await this.reserve(content.length)
    space.set(content)
    return this.keep(content.length, hash)
  }

  #flush(): void {
    const pack = this.#open
    this.#open = undefined
    if (!pack?.used) {
      pack?.release?.()
      return
    }
    const upload: Promise<void> = compress(pack.buffer.subarray(0, pack.used))
      .finally(() => pack.release && this.#spare.push(pack.buffer))
      .then((data) => this.#packs.put(pack.name, data))
      .catch((error: unknown) => {
        this.#failure ??= { error }
      })
      .finally(() => {
        pack.release?.()
        this.#uploading.delete(upload)
      })
    this.#uploading.add(upload)
  }
}

/** Cuts a stream into pieces of PACK_BYTES, and a last one that may be shorter. */
async function* inPieces(
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): AsyncGenerator<Buffer> {
  let [held, size]: [Uint8Array[], number] = [[], 0]
  for await (let chunk of chunks) {
    while (size + chunk.length >= PACK_BYTES) {
      yield Buffer.concat([...held, chunk], PACK_BYTES)
      chunk = chunk.subarray(PACK_BYTES - size)
      ;[held, size] = [[], 0]
    }
    held.push(chunk)
    size += chunk.length
  }
  if (size > 0) yield Buffer.concat(held)
}
