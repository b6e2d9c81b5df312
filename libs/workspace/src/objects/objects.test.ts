import { randomBytes } from 'node:crypto'
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest'
import { MemoryObjects } from '../../../../test/fixture/objects.ts'
import { freePort } from '../../../../test/fixture/processes.ts'
import { startS3 } from '../../../../test/fixture/s3.ts'
import { openObjectStore } from './open.ts'
import { RetryingStore } from './retrying-store.ts'

const s3 = await startS3()
const folder = mkdtempSync(join(tmpdir(), 'drover-objects-'))
const { signal } = new AbortController()
const log: any = { warn: vi.fn(), info: vi.fn() }
const open = (url: string, env = s3.env) => openObjectStore(url, { env, log })
const reasons = (): string[] => log.warn.mock.calls.map(([{ reason }]) => reason)

afterEach(() => {
  log.warn.mockClear()
})
afterAll(async () => {
  await s3.stop()
  rmSync(folder, { recursive: true })
})

test.each([
  ['a folder', `file://${folder}/with%20space`],
  ['S3', s3.env.DROVER_OBJECTS_URL],
])('%s stores, replaces, lists and deletes objects', async (_name, url) => {
  const objects = open(url)
  const data = randomBytes(3_000_000)
  for (const key of ['t/f/a', 't/f/b', 't/f2/a']) await objects.put(key, Buffer.from(key), signal)
  await objects.put('t/f/a', data, signal)
  expect(data.equals((await objects.get('t/f/a', signal)) as Uint8Array)).toBe(true)
  expect(await objects.get('t/f/missing', signal)).toBeUndefined()
  expect((await objects.list('t/f/', signal)).sort()).toEqual(['t/f/a', 't/f/b'])
  for (const key of [...(await objects.list('t/', signal)), 't/f/missing'])
    await objects.delete(key, signal)
  expect(await objects.list('t/', signal)).toEqual([])
  expect(readdirSync(join(folder, 'with space'))).toEqual([])
  await expect(objects.get('t/../../key', signal)).rejects.toThrow("is not an object's key")
  objects.close()
})

test.each([
  '/folder',
  'file://folder',
  'https://host/bucket',
  's3://key:secret@bucket',
  's3://h:9000/b',
])('%s is refused, and is not quoted', (url) =>
  expect(() => open(url)).toThrow(/^DROVER_OBJECTS_URL must be s3:\/\/bucket\/prefix/),
)

test.each([
  ['a missing bucket', 's3://absent/objects', s3.env],
  ['a wrong key', s3.env.DROVER_OBJECTS_URL, { ...s3.env, AWS_SECRET_ACCESS_KEY: 'wrong' }],
])('%s is logged and waited out, and never reads as a missing object', async (_name, url, env) => {
  const stop = new AbortController()
  log.warn.mockImplementationOnce(() => stop.abort())
  await expect(open(url, env).get('t/f/a', stop.signal)).rejects.toMatchObject({
    code: 'UNAVAILABLE',
  })
  expect(reasons()).toEqual([expect.stringMatching(/bucket|signature/)])
})

describe('a write', () => {
  const data = Buffer.from('data')
  const withPut = (put: () => Promise<void>) =>
    new RetryingStore(async () => Object.assign(new MemoryObjects(), { put }), log, {
      firstTimeoutMs: 10,
      slowMs: 0,
    })

  test('is held back while S3 is away, and then stored', async () => {
    const objects = open(s3.env.DROVER_OBJECTS_URL)
    const { target } = s3.proxy
    s3.proxy.target = `http://127.0.0.1:${await freePort()}`
    log.warn.mockImplementationOnce(() => Object.assign(s3.proxy, { target }))
    await objects.put('t/f/held', data, signal)
    expect(reasons()).not.toEqual([])
    expect(await objects.get('t/f/held', signal)).toEqual(new Uint8Array(data))
    objects.close()
  })

  test('that gets no answer is logged, and is sent again with more time', async () => {
    await withPut(() =>
      reasons().includes('no answer in 20 ms') ? sleep(1) : new Promise(() => {}),
    ).put('t/f/a', data, signal)
    expect(reasons()).toContain('it is slow to answer')
    expect(reasons()).toContain('no answer in 10 ms')
  })

  test('to a full disk fails at once', async () => {
    const full = withPut(() => Promise.reject(Object.assign(new Error(), { code: 'ENOSPC' })))
    await expect(full.put('t/f/a', data, signal)).rejects.toMatchObject({ code: 'QUOTA_EXCEEDED' })
  })
})
