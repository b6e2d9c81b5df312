/** Tells what a file is from its bytes, since its name may be wrong. */
import type { ImagePart } from '@drover/contracts/content'

const IMAGE_TYPES: readonly [RegExp, ImagePart['mediaType']][] = [
  [/^\x89PNG/, 'image/png'],
  [/^\xff\xd8\xff/, 'image/jpeg'],
  [/^GIF8[79]a/, 'image/gif'],
  [/^RIFF.{4}WEBP/s, 'image/webp'],
]

/** The type of a raster image, or undefined for any other data. */
export function imageTypeOf(data: Uint8Array): ImagePart['mediaType'] | undefined {
  const start = String.fromCharCode(...data.subarray(0, 12))
  return IMAGE_TYPES.find(([pattern]) => pattern.test(start))?.[1]
}

/** A file's text, in the encodings that editors save in. Undefined if it is not text. */
export function decodeFile(bytes: Uint8Array): string | undefined {
  const mark = String.fromCharCode(...bytes.subarray(0, 5))
  if (mark === '%PDF-') return undefined
  if (mark.startsWith('\xff\xfe')) return new TextDecoder('utf-16le').decode(bytes)
  if (mark.startsWith('\xfe\xff')) return new TextDecoder('utf-16be').decode(bytes)
  if (bytes.subarray(0, 8192).includes(0)) return undefined
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    return new TextDecoder('windows-1252').decode(bytes)
  }
}
