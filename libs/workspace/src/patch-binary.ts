/** Git's binary patches. Files are streamed, so memory depends only on the size of the patch. */
import { createHash } from 'node:crypto'
import { pipeline } from 'node:stream/promises'
import { createDeflate } from 'node:zlib'
import type { FileChange, FileVersion } from '@drover/plugin'

const BASE85 = Buffer.from(
  '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~',
)
/** A line starts with its number of bytes: A for 1, up to z for 52. */
const LENGTHS = BASE85.subarray(10, 62)
const LINE_BYTES = LENGTHS.length
/** Only `git apply --reverse` needs the old content, so that of a larger file is left out. */
const MAX_REVERSIBLE_BYTES = 2 ** 20

/**
 * The part of a file's patch that follows its modes. `check` gets the size of the compressed data
 * as it grows, and may throw.
 */
export async function binaryPatchOf(
  { before, after }: FileChange,
  check: (bytes: number) => void,
): Promise<string> {
  // A new file's data comes first, so that one that is too large is not read to its end.
  const added = before ? undefined : await literalOf(after, check)
  const [from, to] = await Promise.all([blobIdOf(before), blobIdOf(after)])
  if (from === to) return ''
  const forward = added ?? (await literalOf(after, check))
  const reverse = (before?.size ?? 0) > MAX_REVERSIBLE_BYTES ? '' : await literalOf(before, check)
  const mode = before?.mode === after?.mode ? ` ${after?.mode}` : ''
  return `index ${from}..${to}${mode}\nGIT binary patch\n${forward}${reverse}`
}

async function* chunksOf(version: FileVersion | undefined): AsyncGenerator<Uint8Array> {
  if (version) yield* version.chunks?.() ?? [await version.read()]
}

/** Git applies a binary patch only if the ids of both versions match. */
async function blobIdOf(version: FileVersion | undefined): Promise<string> {
  if (!version) return '0'.repeat(40)
  const sum = createHash('sha1').update(`blob ${version.size}\0`)
  for await (const chunk of chunksOf(version)) sum.update(chunk)
  return sum.digest('hex')
}

async function literalOf(
  version: FileVersion | undefined,
  check: (bytes: number) => void,
): Promise<string> {
  let lines = ''
  let rest = Buffer.alloc(0)
  await pipeline(chunksOf(version), createDeflate(), async (deflated: AsyncIterable<Buffer>) => {
    for await (const chunk of deflated) {
      rest = Buffer.concat([rest, chunk])
      for (; rest.length >= LINE_BYTES; rest = rest.subarray(LINE_BYTES))
        lines += lineOf(rest.subarray(0, LINE_BYTES))
      check(lines.length)
    }
  })
  return `literal ${version?.size ?? 0}\n${lines}${rest.length > 0 ? lineOf(rest) : ''}\n`
}

function lineOf(bytes: Buffer): string {
  const groups = Math.ceil(bytes.length / 4)
  const padded = Buffer.concat([bytes], 4 * groups)
  const line = Buffer.alloc(5 * groups + 2, '\n')
  line[0] = LENGTHS.readUInt8(bytes.length - 1)
  for (let group = 0; group < groups; group++) {
    let value = padded.readUInt32BE(4 * group)
    for (let digit = 5; digit > 0; digit--, value = Math.floor(value / 85))
      line[5 * group + digit] = BASE85.readUInt8(value % 85)
  }
  return line.toString('latin1')
}
