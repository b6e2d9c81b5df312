import { expect, test } from 'vitest'
import { batched } from './batch.ts'

test('a batch ends once it holds 4 MB', async () => {
  const batches: number[][] = []
  const send = batched(
    async (megabytes: number[]) => {
      batches.push(megabytes)
      return megabytes
    },
    (megabytes) => megabytes * 2 ** 20,
  )
  expect(await Promise.all([1, 2, 3, 9, 1].map(send))).toEqual([1, 2, 3, 9, 1])
  expect(batches).toEqual([[1, 2, 3], [9], [1]])
})

test('a slow batch does not hold up the next, but no more than two run at once', async () => {
  const running = new Map<string, () => void>()
  const send = batched(
    (items: string[]) =>
      new Promise<string[]>((resolve) => running.set(items.join(), () => resolve(items))),
  )
  const first = send('a')
  await expect.poll(() => running.has('a')).toBe(true)
  void send('b')
  await expect.poll(() => running.has('b')).toBe(true)
  void send('c')
  await new Promise((resolve) => setTimeout(resolve, 500))
  expect(running.has('c')).toBe(false)
  running.get('a')?.()
  expect(await first).toBe('a')
  await expect.poll(() => running.has('c')).toBe(true)
})
