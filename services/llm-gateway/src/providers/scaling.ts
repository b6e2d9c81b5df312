import type { ImagePart, Part } from '@drover/contracts/content'
import { MB } from '@drover/contracts/limits'
import type { Settings } from './settings.ts'

/** The most base64 that every provider takes for one image. */
const MAX_BASE64 = 4 * MB
/** Some providers refuse an image with a shorter side. */
const MIN_SIDE = 32
/** A larger image is not decoded, since a small file can unpack to gigabytes. */
const MAX_PIXELS = 120e6
const TIMEOUT_SECONDS = 20

/** How each format starts, in base64. No other format reaches the decoder. */
const STARTS: [ImagePart['mediaType'], RegExp][] = [
  ['image/png', /^iVBORw0KGg/],
  ['image/jpeg', /^\/9j\//],
  ['image/gif', /^R0lGOD/],
  ['image/webp', /^UklGR.{6}XRUJQ/],
]

export type ImageRules = Pick<Settings, 'maxImageSide' | 'redrawImages'>

async function convert(data: string, { maxImageSide, redrawImages }: ImageRules): Promise<Part[]> {
  const mediaType = STARTS.find(([, start]) => start.test(data))?.[0]
  if (!mediaType) throw new Error('it is not a PNG, JPEG, GIF or WebP image')
  const { default: sharp } = await import('sharp')
  const source = sharp(Buffer.from(data, 'base64'), {
    autoOrient: true,
    failOn: 'error',
    limitInputPixels: MAX_PIXELS,
  }).timeout({ seconds: TIMEOUT_SECONDS })
  const { width, height } = (await source.metadata()).autoOrient
  const scale = Math.min(1, maxImageSide / Math.max(width, height))
  if (scale === 1 && data.length <= MAX_BASE64 && !redrawImages)
    return [{ type: 'image', mediaType, data }]

  const [across, down] = [width, height].map((side) => Math.max(1, Math.round(side * scale))) as [
    number,
    number,
  ]
  source.resize(across, down, { fit: 'fill' }).extend({
    right: Math.max(0, MIN_SIDE - across),
    bottom: Math.max(0, MIN_SIDE - down),
    background: 'white',
  })
  // PNG keeps the text in a screenshot sharp, but is too large for a photograph.
  const png = mediaType === 'image/jpeg' ? undefined : await source.clone().png().toBuffer()
  const isPng = png !== undefined && png.length <= MAX_BASE64 * 0.75
  const bytes = isPng ? png : await source.flatten({ background: 'white' }).jpeg().toBuffer()
  const image: Part = {
    type: 'image',
    mediaType: isPng ? 'image/png' : 'image/jpeg',
    data: bytes.toString('base64'),
  }
  const text = `[The image is scaled from ${width}x${height} to ${across}x${down} pixels.]`
  return scale === 1 ? [image] : [image, { type: 'text', text }]
}

/**
 * An image as providers take it: under its true media type, and scaled down if it is too large.
 * One that cannot be decoded is left for the provider to judge, until that has refused an image.
 * Then this returns undefined.
 */
export function fitImage(
  image: ImagePart & { data: string },
  rules: ImageRules,
): Promise<Part[] | undefined> {
  return convert(image.data, rules).catch(() => (rules.redrawImages ? undefined : [image]))
}
