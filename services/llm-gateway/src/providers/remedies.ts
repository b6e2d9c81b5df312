/**
 * What to change when a provider refuses something that a request can do without. It would refuse
 * the same in every later request, so the session could never continue. Each remedy gives up as
 * little as it can, and none applies twice in the same way.
 */
import type { Failure } from './failures.ts'
import type { Settings } from './settings.ts'
import type { Transcript } from './transcript.ts'

type Change = Partial<Settings>
type Suspects = Settings['suspects']
type Sent = Pick<Transcript, 'settings' | 'shownImages' | 'imageBytes' | 'length' | 'messageCount'>

const ABOUT_IMAGES = /image|\bvision|multi-?modal|content must be a string|should be .Input text/i
const NO_IMAGES =
  /content must be a string|unknown variant .(image_url|input_image)|not a multi-?modal|support (image inputs?|images|vision|multi-?modal)\b(?! (of|with|that|larger|smaller|over|up))|image(_url| input)? is (not|only) supported/i
const TOO_MANY =
  /too (many|much)|(number|count) of images|image count|\b(\d+ (input )?image(s\b|\(s\))|1 image\b)/i
const TOO_LARGE =
  /pixel|dimension|resolution|too (large|big|wide)|larger than|exceed|\d ?(px|MB)\b/i
const TOO_SMALL = /too small|minimum|at least \d|must be larger/i

/** Images are not scaled below this, since little would be legible. */
const SMALLEST_SIDE = 500
/** How many images are each left out alone, in search of the one that is refused. */
const MAX_SUSPECTS = 6

/** The largest whole number in a text within a range. Indexes in a field's path do not count. */
function largestIn(text: string, from: number, below: number): number | undefined {
  const numbers = (text.match(/(?<![\d.,[_-])\d+(?![\d\]]|[.,]\d)/g) ?? []).map(Number)
  const fitting = numbers.filter((number) => number >= from && number < below)
  return fitting.length > 0 ? Math.max(...fitting) : undefined
}

/** Sets of images to try without: one at a time, then ever more of the oldest, and last all. */
function suspectsAmong(shown: readonly number[]): number[][] {
  const alone = [...shown.slice(0, 1), ...shown.slice(1).reverse()].slice(0, MAX_SUSPECTS)
  const sets = alone.map((image) => [image])
  for (let kept = shown.length >> 1; kept > 0; kept >>= 1) sets.push(shown.slice(0, -kept))
  return [...sets, [...shown]]
}

function forImages(said: string, { settings, shownImages }: Sent, suspects: Suspects): Change {
  const { maxImageSide, redrawImages, refusedImages = [] } = settings
  const without = (images: readonly number[]): number[] => [...refusedImages, ...images]
  if (NO_IMAGES.test(said)) return { refusedImages: without(shownImages) }
  if (TOO_MANY.test(said) && !/pixel|dimension/i.test(said)) {
    const fewer = Math.floor(shownImages.length * 0.8)
    return { maxImages: largestIn(said, 0, shownImages.length) ?? fewer }
  }
  if (TOO_LARGE.test(said) && !TOO_SMALL.test(said) && maxImageSide > SMALLEST_SIDE) {
    const half = Math.max(SMALLEST_SIDE, maxImageSide >> 1)
    return { maxImageSide: largestIn(said, 200, maxImageSide) ?? half }
  }
  if (!redrawImages) return { redrawImages: true }
  const [next, ...rest] = suspects?.length ? suspects : suspectsAmong(shownImages).map(without)
  return { refusedImages: next, suspects: rest }
}

function forOptions(said: string, { settings, messageCount }: Sent): Change | undefined {
  const { protocol, reasoningReplay, reasoningFrom = 0 } = settings
  if (settings.eagerToolInput && /eager_input_streaming/.test(said))
    return { eagerToolInput: false }
  if (settings.cacheMarks && /cache_control/.test(said)) return { cacheMarks: false }
  if (settings.reasoningSummary && /reasoning.summar/i.test(said))
    return { reasoningSummary: false }
  if (protocol === 'responses') {
    const refused = /encrypted.content|type 'reasoning'|'reasoning' item|\brs_\w+/i.test(said)
    if (!refused || reasoningReplay === 'none') return undefined
    // Reasoning from another key or region cannot be decrypted, but what follows from here can.
    const isStale = reasoningFrom < messageCount && !/support/i.test(said)
    return isStale ? { reasoningFrom: messageCount } : { reasoningReplay: 'none' }
  }
  const signed = reasoningReplay === 'thinking' || reasoningReplay === 'reasoning_details'
  return signed && /signature|Expected `thinking`|thinking.*cannot be modified/.test(said)
    ? { reasoningReplay: 'none', efforts: {} }
    : undefined
}

/**
 * The change of settings with which a refused request may succeed, if there is one. `suspects` are
 * those that the last change for the same request left.
 */
export function remedyFor(
  { code, status, message }: Failure,
  sent: Sent,
  suspects?: Suspects,
): Change | undefined {
  // Local servers answer 500 to a request that they cannot parse.
  const refused = code === 'BAD_REQUEST' || (code === 'PROVIDER_ERROR' && status === 500)
  // Compaction does not help a request whose size is mostly images.
  const tooLarge = status === 413 && (refused || sent.imageBytes > sent.length / 2)
  if (!refused && !tooLarge) return undefined
  const said = message.slice(message.indexOf(': ') + 2).replace(`${status} `, '')
  const change = forOptions(said, sent)
  if (change || sent.shownImages.length === 0) return change
  if (tooLarge) return forImages('too large', sent, suspects)
  return ABOUT_IMAGES.test(said) ? forImages(said, sent, suspects) : undefined
}
