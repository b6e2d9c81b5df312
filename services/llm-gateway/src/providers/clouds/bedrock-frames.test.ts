import { EventStreamCodec } from '@smithy/core/event-streams'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { BedrockFrames } from './bedrock-frames.ts'

const codec = new EventStreamCodec(String, (text) => Buffer.from(text))

const frameOf = (event: string): Uint8Array =>
  codec.encode({
    headers: { ':message-type': { type: 'string', value: 'event' } },
    body: Buffer.from(JSON.stringify({ bytes: Buffer.from(event).toString('base64') })),
  })

function read(...chunks: Buffer[]): string[] {
  const [frames, events] = [new BedrockFrames(), [] as string[]]
  for (const chunk of chunks) frames.feed(chunk, (event) => events.push(event))
  return events
}

test('gives every event but pings, wherever the bytes are split', () => {
  const texts = fc.array(fc.string({ unit: 'grapheme' }))
  fc.assert(
    fc.property(texts, fc.array(fc.nat(), { maxLength: 200, size: 'max' }), (words, numbers) => {
      const events = words.map((text) => JSON.stringify({ type: 'delta', text }))
      const bytes = Buffer.concat(['{"type": "ping"}', ...events].map(frameOf))
      const cuts = [0, ...numbers.map((at) => at % bytes.length).sort((a, b) => a - b)]
      expect(read(...cuts.map((at, index) => bytes.subarray(at, cuts[index + 1])))).toEqual(events)
    }),
    { seed: 1 },
  )
})

test.each([
  ['no length', Buffer.alloc(16)],
  ['text', Buffer.from('<html>')],
  ['a changed byte', Buffer.from(frameOf('{}')).fill(0, 40, 41)],
])('refuses a frame with %s', (_, bytes) => {
  expect(() => read(bytes)).toThrow()
})
