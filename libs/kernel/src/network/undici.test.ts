import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, expect, test } from 'vitest'

const run = promisify(execFile)
const server = createServer(({ headers }, response) => response.end(headers['content-length']))
let tunnels = 0
server.on('connect', (_request, socket) => {
  tunnels++
  socket.write('HTTP/1.1 200 OK\r\n\r\n')
  server.emit('connection', socket)
})
await once(server.listen(0, '127.0.0.1'), 'listening')
afterAll(() => void server.close())

const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
const LOAD = `(await import('${new URL('./undici.ts', import.meta.url)}')).loadUndici();`
const POST = `console.log(await (await fetch('${url}', { method: 'POST', body: 'abc', headers: { 'content-length': '3' } })).text());`

async function outputOf(program: string, env = {}): Promise<string> {
  return (await run(process.execPath, ['-e', `${program} process.exit()`], { env })).stdout
}

test("Node's fetch takes a content-length after undici is loaded, whether or not it was used before", async () => {
  expect(await outputOf(LOAD + POST)).toBe('3\n')
  expect(await outputOf(POST + LOAD + POST)).toBe('3\n3\n')
})

test("Node's fetch keeps its proxy", async () => {
  expect(await outputOf(LOAD + POST, { NODE_USE_ENV_PROXY: '1', HTTP_PROXY: url })).toBe('3\n')
  expect(tunnels).toBe(1)
})

test('no other module loads undici', async () => {
  const pattern = String.raw`^import (?!type)[^;]*'undici'|await import\('undici'\)`
  const cwd = join(import.meta.dirname, '../../../..')
  const search = run('rg', ['-P', '-g', '!*.test.ts', pattern, 'libs', 'plugins', 'services'], {
    cwd,
  })
  await expect(search).rejects.toMatchObject({ code: 1, stdout: '' })
})
