import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { abridge, abridgeContent, abridgeMessage, MIN_BYTES } from './abridge.ts'
import { bytesOf, fairShare } from './size.ts'

const text = fc.string({
  unit: fc.constantFrom('a', '\n', 'é', '語', '😀'),
  maxLength: 2000,
  size: 'max',
})

test('a cut text fits, splits no character, and says where to read on', async () => {
  await fc.assert(
    fc.property(text, fc.integer({ min: MIN_BYTES, max: 3000 }), (whole, bytes) => {
      const cut = abridge(whole, bytes, '7')
      expect(Buffer.byteLength(cut)).toBeLessThanOrEqual(bytes)
      expect(cut.isWellFormed()).toBe(true)
      if (Buffer.byteLength(whole) <= bytes) return void expect(cut).toBe(whole)
      const [, head, offset, tail] = /^(.*)\n\[.*"offset":(\d+).*\]\n(.*)$/s.exec(cut)!
      expect(head).toBe(whole.slice(0, Number(offset)))
      expect(tail!.length > 0 && whole.endsWith(tail!)).toBe(true)
    }),
    { seed: 1 },
  )
})

test('a fair share is the highest cap that fits', async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(1000), { maxLength: 30 }), fc.nat(10_000), (sizes, total) => {
      const sum = (cap: number) => sizes.reduce((all, size) => all + Math.min(size, cap), 0)
      const cap = fairShare(sizes, total)
      expect(sum(cap ?? Infinity)).toBeLessThanOrEqual(total)
      if (cap !== undefined) expect(sum(cap + 1)).toBeGreaterThan(total)
    }),
    { seed: 1 },
  )
})

test('images stay while there is room, and are named when there is none', () => {
  const image = { type: 'image' as const, mediaType: 'image/png' as const, blob: 'b' }
  const content = [{ type: 'text' as const, text: 'x'.repeat(50_000) }, image]
  expect(abridgeContent(content, 20_000)).toContain(image)
  expect(bytesOf(abridgeContent(content, 20_000))).toBeLessThanOrEqual(20_000)
  expect(abridgeContent(content, 400)).toContain('1 image(s) left out')
})

test('a cut reply keeps its calls, with arguments that are still JSON, and its reasoning', () => {
  const call = {
    callId: 'c',
    name: 'write',
    arguments: JSON.stringify({ content: '"'.repeat(9000) }),
  }
  const cut: any = abridgeMessage(
    { role: 'assistant', text: '', reasoning: 'signed', toolCalls: [call] },
    1000,
  )
  expect(cut).toMatchObject({ reasoning: 'signed', toolCalls: [{ callId: 'c', name: 'write' }] })
  expect(JSON.parse(cut.toolCalls[0].arguments)).toHaveProperty('abridged')
  expect(cut.toolCalls[0].arguments.length).toBeLessThan(1000)
})
