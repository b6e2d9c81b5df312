/**
 * A pack is an object that holds many parts, compressed together, so that a folder of dependencies
 * takes a few requests. It is its uncompressed length in four bytes, then one zstd frame.
 */
import { promisify } from 'node:util'
import { constants, zstdCompress, zstdDecompress } from 'node:zlib'

/** The most that a pack holds before compression. Only a single listing can be larger. */
export const PACK_BYTES = 4 * 2 ** 20
const LONGEST_LISTING_BYTES = 2 ** 29
/** A smaller buffer may be a slice of Node's pool. */
const LARGE_BUFFER_BYTES = 2 ** 18

/** The packs of one family, for one operation. */
export interface PackStore {
  readonly tenant: string
  /** What the keys of the packs start with. */
  readonly prefix: string
  readonly signal: AbortSignal
  get(pack: string): Promise<Uint8Array | undefined>
  /** Takes a pack from `compress`, and may use up its memory. */
  put(pack: string, data: Uint8Array): Promise<void>
}

/** The draft that a pack was uploaded under. */
export function draftOf(pack: string): string {
  return pack.slice(0, pack.indexOf('.'))
}

/**
 * Frees a large buffer now. The garbage collector would let hundreds of megabytes pile up, and then
 * walk every index to find them. Nothing else may be using its memory.
 */
export function discard(data: Uint8Array): void {
  for (const memory of memoryOf(data)) memory.transfer(0)
}

/** The memory of a large buffer, as a list to transfer to another thread. */
export function memoryOf(data: Uint8Array | undefined): ArrayBuffer[] {
  return data && data.buffer.byteLength >= LARGE_BUFFER_BYTES ? [data.buffer as ArrayBuffer] : []
}

// With room for the whole output, zlib needs one trip to its thread pool.
const roomFor = (length: number): number => length + (length >> 7) + 512

export async function compress(content: Uint8Array): Promise<Buffer> {
  const frame = await promisify(zstdCompress)(content, {
    // Most packs shrink to a quarter. Allocating more would make V8 collect more often.
    chunkSize: roomFor(content.length >> 2),
    params: { [constants.ZSTD_c_compressionLevel]: 1 },
  })
  const pack = Buffer.allocUnsafeSlow(4 + frame.length)
  frame.copy(pack, pack.writeUInt32BE(content.length))
  discard(frame)
  return pack
}

/** A pack that cannot be decompressed reads as empty, so that each of its parts fails its check. */
export async function decompress(pack: Uint8Array): Promise<Buffer> {
  try {
    const length = Buffer.from(pack.subarray(0, 4)).readUInt32BE()
    const room = roomFor(Math.min(length, LONGEST_LISTING_BYTES))
    return await promisify(zstdDecompress)(pack.subarray(4), {
      chunkSize: room,
      maxOutputLength: room,
    })
  } catch {
    return Buffer.alloc(0)
  }
}
