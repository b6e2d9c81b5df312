/**
 * A pack is an object that holds many parts, compressed together, so that a folder of dependencies
 * takes a few requests. It is its uncompressed length in four bytes, then one zstd frame.
 */
import { promisify } from 'node:util'
import { constants, zstdCompress, zstdDecompress } from 'node:zlib'

/** The most that a pack holds before compression. Only a single listing can be larger. */
export const PACK_BYTES = 4 * 2 ** 20
const LONGEST_LISTING_BYTES = 2 ** 29

/** The packs of one family, for one operation. */
export interface PackStore {
  readonly tenant: string
  /** What the keys of the packs start with. */
  readonly prefix: string
  readonly signal: AbortSignal
  get(pack: string): Promise<Uint8Array | undefined>
  put(pack: string, data: Uint8Array): Promise<void>
}

/** The draft that a pack was uploaded under. */
export function draftOf(pack: string): string {
  return pack.slice(0, pack.indexOf('.'))
}

// With room for the whole output, zlib needs one trip to its thread pool.
const roomFor = (length: number): number => length + (length >> 7) + 512

export async function compress(content: Uint8Array): Promise<Buffer> {
  const length = Buffer.alloc(4)
  length.writeUInt32BE(content.length)
  const frame = await promisify(zstdCompress)(content, {
    chunkSize: roomFor(content.length),
    params: { [constants.ZSTD_c_compressionLevel]: 1 },
  })
  return Buffer.concat([length, frame])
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
