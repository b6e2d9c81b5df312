import { expect, test } from 'vitest'
import { OverlappingReview } from './overlap.ts'
import { Unread } from './unread.ts'

const KEY = 'key: -----BEGIN PRIVATE KEY-----\nAAAA\nBBBB\n-----END PRIVATE KEY-----\n'

test('a private key is never split between two reads, however it is printed', () => {
  const text = `before\n${KEY}between\n${KEY}after\n`
  for (let size = 1; size <= text.length; size++) {
    const unread = new Unread(1024)
    const reads: string[] = []
    for (let at = 0; at < text.length; at += size) {
      unread.add(Buffer.from(text.slice(at, at + size)))
      reads.push(unread.take({ wholeLines: true }))
    }
    expect(reads.join('')).toBe(text)
    expect(reads.flatMap((read) => read.split(KEY).slice(1))).toHaveLength(2)
  }
})

test('a block that never ends is held back only up to a limit', () => {
  const unread = new Unread(2 ** 20)
  unread.add(Buffer.from('-----BEGIN TESTS\n'))
  expect(unread.take({ wholeLines: true })).toBe('')
  unread.add(Buffer.from('ok\n'.repeat(30_000)))
  expect(unread.take({ wholeLines: true })).toMatch(/^-----BEGIN TESTS\n(ok\n){30000}$/)
})

const hide = (text: string) => text.replace(/pin:\n.+/g, '[hidden]')

test.each([
  ['hides it', hide, ['a\npin:\n', '[hidden]\nb\n', 'b\n']],
  [
    'hides its start too',
    (text: string) => text.replace(/pin:\n(.+\n)?/g, '[hidden]\n'),
    ['a\n[hidden]\n', 'b\n', 'b\n'],
  ],
  [
    'adds a heading',
    (text: string) => `${text.length} characters\n${hide(text)}`,
    ['7 characters\na\npin:\n', '14 characters\n[hidden]\nb\n', '16 characters\nb\n'],
  ],
  [
    'withholds the whole text',
    (text: string) => (hide(text) === text ? text : 'No.'),
    ['a\npin:\n', 'No.', '[A policy withheld the new output.]'],
  ],
])('a secret that began in an earlier read meets a policy that %s', async (_, policy, reads) => {
  const review = new OverlappingReview(async (text) => policy(text))
  const pieces = ['a\npin:\n', '4321\nb\n', 'b\n']
  expect(await Promise.all(pieces.map((piece) => review.of(piece)))).toEqual(reads)
})

test('output that a policy leaves alone is read exactly once', async () => {
  const review = new OverlappingReview(async (text) => text)
  for (const piece of ['ok\n', 'ok\n', 'ok\n'.repeat(5000), 'x'.repeat(9000), 'ok\n', '$& end'])
    expect(await review.of(piece)).toBe(piece)
})
