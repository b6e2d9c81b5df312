import { createHash } from 'node:crypto'

/** The hash of a file's content, as `expect` takes it in a write. */
export async function sha256(content: Uint8Array | AsyncIterable<Uint8Array>): Promise<string> {
  const sum = createHash('sha256')
  for await (const chunk of content instanceof Uint8Array ? [content] : content) sum.update(chunk)
  return sum.digest('hex')
}
