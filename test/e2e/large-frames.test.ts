import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { method } from '@drover/contracts/rpc'
import { subjects } from '@drover/contracts/subjects'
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
