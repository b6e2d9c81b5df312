import type { ImagePart } from '@drover/contracts/content'
import type { Message } from '@drover/contracts/llm'
import * as fc from 'fast-check'
import sharp from 'sharp'
import { describe, expect, test } from 'vitest'
import { anthropic } from './anthropic/protocol.ts'
import { classify, ProviderError } from './failures.ts'
import { leftOut } from './images.ts'
import { PRESETS } from './presets.ts'
import { remedyFor } from './remedies.ts'
import { fitImage } from './scaling.ts'
import { type Settings, settingsOf } from './settings.ts'
import { Toolset } from './tools.ts'
import { Transcript } from './transcript.ts'

const blank = (width: number, height: number) =>
  sharp({ create: { width, height, channels: 3, background: 'red' } })
const part = (bytes: Buffer, mediaType = 'image/png') =>
  ({ type: 'image', mediaType, data: bytes.toString('base64') }) as ImagePart & { data: string }
const describeImage = ({ data }: any) => sharp(Buffer.from(data, 'base64')).metadata()

/** An image that a test tells from the others by its width. */
const png = async (width: number) => part(await blank(width, 40).png().toBuffer())
const pngs = (count: number) =>
  Promise.all(Array.from({ length: count }, (_, index) => png(101 + index)))

/** Refuses a request by returning a message, given the widths of its images. 0 is a damaged one. */
type Server = (widths: number[]) => string | false

/** Sends images to a server until it takes the request, and returns the widths of those it saw. */
async function negotiate(images: ImagePart[], server: Server, status = 400) {
  const messages = images.map((image): Message => ({ role: 'user', content: [image] }))
  const request = {
    route: { provider: 'p', model: 'm', contextWindow: 1 },
    params: {},
    system: '',
    tools: [],
    messages,
  }
  let settings: Settings = settingsOf(PRESETS.anthropic, 'm')
  for (let requests = 1; requests < 30; requests++) {
    const tools = new Toolset([])
    const transcript = new Transcript(
      request,
      settings,
      tools,
      anthropic.encoder(request, settings, tools),
    )
    const body = await transcript.extend(
      request,
      async (image: any) => (await fitImage(image, settings)) ?? leftOut('damaged'),
    )
    const shown = JSON.parse(`${body}`).messages[0].content.filter(({ source }: any) => source)
    const widths = await Promise.all(
      shown.map(({ source }: any) =>
        describeImage(source).then(
          ({ width }) => width,
          () => 0,
        ),
      ),
    )
    const message = server(widths)
    if (!message) return { widths, requests }
    const failure = classify(new ProviderError(JSON.stringify({ error: { message } }), status), 0)
    const change = remedyFor(
      { ...failure, message: `p: ${failure.message}` },
      transcript,
      settings.suspects,
    )
    if (!change) return { widths: undefined, requests }
    settings = { ...settings, ...change }
  }
  throw new Error('the remedies do not end')
}

describe('a provider that refuses images is shown all that it takes', () => {
  test.each([
    'At most 2 image(s) may be provided in one prompt.',
    'Too much media: 0 document pages + 5 images > 2',
    'request contains 5 images, exceeding the maximum of 2 allowed per request',
    'Too many images provided. This model supports up to 2 images',
    'messages[3]: Total number of images exceeds the maximum allowed of 2.',
    'Exceeded maximum number of images (2) allowed in the request.',
  ])('at once, after "%s"', async (message) => {
    expect(await negotiate(await pngs(5), ({ length }) => length > 2 && message)).toEqual({
      widths: [104, 105],
      requests: 2,
    })
  })

  test.each(['Too many images', 'Image quota for this prompt is used up'])(
    'after "%s"',
    async (message) => {
      expect(
        (await negotiate(await pngs(5), ({ length }) => length > 2 && message)).widths,
      ).toEqual([104, 105])
    },
  )

  test.each([
    [
      'messages.19.content.927.image.source: At least one of the image dimensions exceed max allowed size: 1120 pixels',
      400,
      1120,
    ],
    ['Image is larger than 1120x1120', 400, 1120],
    ['image exceeds 1 MB maximum: 1316852 bytes > 1048576 bytes', 400, 1000],
    ['request_too_large', 413, 1000],
  ])('scaled, after "%s"', async (message, status, width) => {
    const server: Server = (widths) => Math.max(...widths) > 1120 && message
    expect(await negotiate([await png(9000), await png(101)], server, status)).toEqual({
      widths: [width, 101],
      requests: 2,
    })
  })

  test('in full size, when another is too small', async () => {
    const server: Server = (widths) =>
      Math.min(...widths) < 8 &&
      'Image dimensions 1x40 are too small. Both must be at least 8 pixels.'
    expect((await negotiate([await png(1), await png(1900)], server)).widths).toEqual([32, 1900])
  })

  test('apart from a damaged one', async () => {
    const images = [await png(101), part(Buffer.from('not an image')), await png(103)]
    expect(
      await negotiate(images, (widths) => widths.includes(0) && 'Could not process image'),
    ).toEqual({ widths: [101, 103], requests: 2 })
  })

  test.each([101, 102, 103, 104])('apart from one that it objects to (%d)', async (culprit) => {
    const { widths } = await negotiate(
      await pngs(4),
      (widths) => widths.includes(culprit) && 'This image is not allowed',
    )
    expect(widths).toEqual([101, 102, 103, 104].filter((width) => width !== culprit))
  })

  test('which is none, if it has no vision', async () => {
    const server: Server = ({ length }) => length > 0 && 'image input is not supported'
    expect(await negotiate(await pngs(3), server, 500)).toEqual({ widths: [], requests: 2 })
  })
})

test('remedies end, whatever a provider keeps saying', async () => {
  const images = await pngs(3)
  const words = fc.constantFrom(
    'image',
    'too many',
    '2',
    '900 pixels',
    'signature',
    'cache_control',
    'eager_input_streaming',
    'vision',
  )
  await fc.assert(
    fc.asyncProperty(fc.array(words, { minLength: 1, maxLength: 4 }), async (said) => {
      expect((await negotiate(images, () => said.join(' '))).widths).toBeUndefined()
    }),
    { seed: 3, numRuns: 15 },
  )
})

describe('an image', () => {
  const fit = async (image: any, more = {}) =>
    (await fitImage(image, { maxImageSide: 200, ...more })) as any[]

  test('that fits keeps its bytes, and gets its true media type', async () => {
    const bytes = await blank(50, 50).webp().toBuffer()
    expect(await fit(part(bytes, 'image/png'))).toEqual([part(bytes, 'image/webp')])
  })

  test('that is too large is scaled upright, and the model is told', async () => {
    const turned = await blank(800, 400).withMetadata({ orientation: 6 }).jpeg().toBuffer()
    const [image, note] = await fit(part(turned, 'image/jpeg'))
    expect(await describeImage(image)).toMatchObject({ format: 'jpeg', width: 100, height: 200 })
    expect(note.text).toContain('from 400x800 to 100x200')
  })

  test('that has too many bytes becomes a JPEG', async () => {
    const noise = { type: 'gaussian' as const, mean: 128, sigma: 60 }
    const bytes = await sharp({
      create: { width: 1100, height: 1100, channels: 3, background: 'red', noise },
    })
      .png()
      .toBuffer()
    const [image] = await fit(part(bytes), { maxImageSide: 2000 })
    expect([image.mediaType, image.data.length < 4e6]).toEqual(['image/jpeg', true])
  })

  test('is redrawn as a PNG of a size that providers take', async () => {
    const [image] = await fit(part(await blank(1, 1).gif().toBuffer()), { redrawImages: true })
    expect(await describeImage(image)).toMatchObject({ format: 'png', width: 32, height: 32 })
  })

  test('in another format is never decoded', async () => {
    const svg = part(
      Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="900" height="900"/>'),
    )
    expect([await fit(svg), await fit(svg, { redrawImages: true })]).toEqual([[svg], undefined])
  })
})
