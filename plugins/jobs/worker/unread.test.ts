import { expect, test } from 'vitest'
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
