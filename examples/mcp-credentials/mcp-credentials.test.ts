import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { play, startDrover, type TestDrover } from 'drover-harness/testing'
import { afterAll, beforeAll, expect, test } from 'vitest'

let python: ChildProcessWithoutNullStreams
let drover: TestDrover

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

beforeAll(async () => {
  const port = await freePort()
  const program = process.env.DROVER_TEST_PYTHON ?? 'python3'
  python = spawn(program, [join(import.meta.dirname, 'server.py'), `${port}`])
  python.stdout.resume()
  await new Promise((resolve, reject) => {
    let output = ''
    python.stderr.on('data', (text) => {
      output += text
      if (output.includes('Uvicorn running')) resolve(undefined)
    })
    python.on('error', reject).on('close', () => reject(new Error(output)))
  })
  drover = await startDrover({
    patches: [new URL('./cordis.patch.yml', import.meta.url)],
    env: { NOTES_URL: `http://127.0.0.1:${port}/mcp` },
  })
  for (const user of ['alice', 'bob'])
    await drover.client.asUser(user).credentials.set('notes', { secret: `token-of-${user}` })
})
afterAll(async () => {
  await drover?.stop()
  python?.kill()
})

async function call(user: string, tool: string, args = {}) {
  const request = { content: play([`mcp__notes__${tool}`, args]), metadata: { plan: 'pro' } }
  const { session } = await drover.client.asUser(user).run(request)
  return (await drover.waitFor(session, 'tool/result')).data
}

test('two users who call at once each reach their own account', async () => {
  await Promise.all([
    call('alice', 'add_note', { text: 'Buy tea' }),
    call('bob', 'add_note', { text: 'Fix the bike' }),
  ])
  const lists = await Promise.all([call('alice', 'list_notes'), call('bob', 'list_notes')])
  expect(lists.map(({ content }) => content)).toEqual(['Buy tea', 'Fix the bike'])
})

test('the server is told who is asking, and the model never sees a token', async () => {
  expect(JSON.parse(String((await call('alice', 'who_am_i')).content))).toEqual({
    account: 'alice',
    tenant: 'default',
    principal: 'user:alice',
    metadata: { plan: 'pro' },
    token: '[REDACTED]',
  })
  expect(JSON.stringify(drover.model.requests.map(({ body }) => body))).not.toContain('token-of-')
})

test('a user with no token, or a wrong one, is told so', async () => {
  expect((await call('carol', 'list_notes')).code).toBe('CREDENTIAL_MISSING')
  await drover.client.asUser('carol').credentials.set('notes', { secret: 'token-of-nobody' })
  expect((await call('carol', 'list_notes')).code).toBe('CREDENTIAL_REJECTED')
})
