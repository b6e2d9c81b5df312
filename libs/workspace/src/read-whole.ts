import type { OpenFile } from '@drover/plugin'

/** Reads a whole file and closes it. Returns undefined if it is larger than `maxBytes`. */
export async function readWhole(file: OpenFile, maxBytes: number): Promise<Buffer | undefined> {
  if (file.size > maxBytes) return void (await file.close())
  return Buffer.concat(await Array.fromAsync(file.chunks))
}
