import { hash, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { method } from '@drover/contracts/rpc'
import { ReadEvents } from '@drover/contracts/store'
import { newAddress, subjects } from '@drover/contracts/subjects'
import { headers } from '@nats-io/transport-node'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { openBus } from '../fixture/bus.ts'
import { type Server, startNats } from '../fixture/servers.ts'

const Echo = method<string>()(
  'session-store',
  'echo',
  z.object({ tenant: z.string(), text: z.string() }),
)
const Page = method<{ json: string; next: number }>()('session-store', 'page', z.int())
const Digest = method<string>()(
  'session-store',
  'digest',
  z.object({ bytes: z.instanceof(Uint8Array) }),
)
const dir = mkdtempSync(join(tmpdir(), 'drover-test-'))
let nats: Server
beforeAll(async () => {
  nats = await startNats(dir)
})
afterAll(() => nats?.stop().then(() => rmSync(dir, { recursive: true })))

async function pair() {
  const [caller, server] = [
    await openBus(nats.url, 'api'),
    await openBus(nats.url, 'session-store'),
  ]
  await server.connection.nc.flush()
  onTestFinished(() => Promise.all([caller.close(), server.close()]).then(() => {}))
  const call = (tenant: string, text: string) => caller.call(server.address, Echo, { tenant, text })
  return { caller, server, call }
}

test("small calls, and another tenant's large one, overtake a tenant's large calls", async () => {
  const { server, call } = await pair()
  const arrived: string[] = []
  server.serve(Echo, ({ tenant }) => String(arrived.push(tenant)))
  const large = 'z'.repeat(10e6)
  const calls = [...Array(5).fill(['noisy', large]), ['large', 'z'.repeat(2e6)], ['small', 'z']]
  await Promise.all(calls.map(([tenant, text]) => call(tenant, text).result))
  expect(arrived.slice(0, 3)).toEqual(['small', 'large', 'noisy'])
})

test('calls and answers of any size arrive whole, and are not taken for lost while they wait their turn', async () => {
  const { server, call } = await pair()
  server.serve(Echo, ({ text }) => text)
  const lengths = [
    ...Array(40).fill(100_000),
    262_000,
    262_144,
    349_000,
    524_288,
    ...Array(6).fill(4e6),
  ]
  const texts = lengths.map((length, index) => `${index}`.padEnd(length, '€'))
  const answers = await Promise.all(texts.map((text) => call('a', text).result))
  expect(answers.map((answer, index) => answer === texts[index])).not.toContain(false)
})

test('an abort does not overtake its large call', async () => {
  const { server, call } = await pair()
  server.serve(Echo, (_, { signal }) => once(signal, 'abort').then(() => 'aborted'))
  const open = call('a', 'z'.repeat(2e6))
  open.abort()
  expect(await open.result).toBe('aborted')
})

test('a tenant with too much waiting to be sent is told to try again, and others are not', async () => {
  const { server, call } = await pair()
  server.serve(Echo, () => 'taken')
  const text = 'z'.repeat(70e6)
  for (const open of [call('noisy', text), call('noisy', text)]) open.result.catch(() => {})
  await expect(call('noisy', text).result).rejects.toMatchObject({ code: 'UNAVAILABLE' })
  expect(await call('quiet', 'z'.repeat(1e6)).result).toBe('taken')
})

test('a receiver takes on no more half-sent messages than it has room for', async () => {
  const { caller, server } = await pair()
  const start = async (id: number) => {
    const options = { headers: headers(), timeout: 60_000 }
    options.headers.set('Drover-Chunk', `0 200 ${id}`)
    const subject = subjects.calls(server.address, caller.address)
    return (await caller.connection.nc.request(subject, Buffer.alloc(500_000), options)).string()
  }
  expect(await Promise.all([start(1), start(2)])).toEqual(['', 'busy'])
})

test("a call's bytes arrive whole, whatever they hold", async () => {
  const { caller, server } = await pair()
  server.serve(Digest, ({ bytes }) => hash('sha256', bytes))
  const blobs = [0, 1, 100_000, 3e6].map((length) => Buffer.alloc(length, '0a00ff22', 'hex'))
  const digests = blobs.map((bytes) => caller.call(server.address, Digest, { bytes }).result)
  expect(await Promise.all(digests)).toEqual(blobs.map((bytes) => hash('sha256', bytes)))
})

test("a result's JSON text arrives whole and in order, whatever it holds", async () => {
  const { caller, server } = await pair()
  const pieces = ['"a\\n"', '\n€\0', '\ufeff', '\ud800', ':12345678901234567890,']
  const pages = [10, 5000, 10, 600_000]
    .flatMap((length) => pieces.map((piece) => piece.repeat(length / piece.length)))
    .map((json, next) => ({ json, next }))
  server.serve(Page, (index) => pages[index]!)
  const order: number[] = []
  const isWhole = await Promise.all(
    pages.map(async ({ json }, index) => {
      const page = await caller.call(server.address, Page, index).result
      if (json.length <= 5000) order.push(page.next)
      return page.json === json && page.next === index
    }),
  )
  expect(isWhole).not.toContain(false)
  expect(order).toEqual(order.toSorted((a, b) => a - b))
})

test("a result's JSON text is sent unescaped, except to a process of an older format", async () => {
  const { server } = await pair()
  const json = '"a",'.repeat(2000)
  server.serve(ReadEvents, () => ({ json, next: null }))
  const { nc } = server.connection
  const session = { tenant: 'default', id: 'log', uid: randomUUID() }
  async function replyTo(address: string): Promise<string> {
    const replies = nc.subscribe(subjects.calls(address, server.address), { max: 1 })
    const frames = [['call', 1, ReadEvents.name, { session }]]
    nc.publish(subjects.calls(server.address, address), JSON.stringify(frames))
    return (await Array.fromAsync(replies))[0]!.string()
  }
  expect(await replyTo(newAddress('main', 'tool-executor'))).toBe(
    `[["ok",1,{"next":null}]]\n${json}`,
  )
  expect(JSON.parse(await replyTo('main.tool-executor.old'))).toEqual([
    ['ok', 1, { json, next: null }],
  ])
})
