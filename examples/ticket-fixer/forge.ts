/** A stand-in for a code host, on loopback: one repository with a bug to clone, and a place to file patches. */
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { createServer, type IncomingMessage } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'

const FILES = {
  'AGENTS.md': 'Run the tests with `node --test`. Prices are in cents.\n',
  'cart.mjs': `export function total(items) {
  return items.reduce((sum, item) => sum + item.price, 0)
}
`,
  'cart.test.mjs': `import assert from 'node:assert'
import { test } from 'node:test'
import { total } from './cart.mjs'

test('a cart costs what its items do', () => {
  assert.equal(total([{ price: 250, quantity: 2 }, { price: 100, quantity: 1 }]), 600)
})
`,
}

const { FORGE_HOST, FORGE_TOKEN } = process.env
if (!FORGE_HOST || !FORGE_TOKEN)
  throw new Error('set FORGE_HOST, such as 127.0.0.1:3090, and FORGE_TOKEN')

const repository = mkdtempSync(join(tmpdir(), 'forge-'))
process.on('exit', () => rmSync(repository, { recursive: true }))
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit())
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(repository, name), text)
for (const command of ['init -q -b main', 'add .', 'commit -q -m Start', 'update-server-info']) {
  const identity = ['-c', 'user.name=forge', '-c', 'user.email=forge@example.com']
  execFileSync('git', [...identity, ...command.split(' ')], {
    cwd: repository,
    env: { PATH: process.env.PATH },
  })
}

const filed = new Map<unknown, number>()

async function answer(request: IncomingMessage): Promise<string | Buffer> {
  const { pathname } = new URL(request.url ?? '', 'http://forge')
  if (pathname !== '/patches')
    return readFile(join(repository, pathname.replace(/^\/shop\.git\//, '/.git/')))
  const [key, patch] = [request.headers['idempotency-key'], await json(request)]
  if (!filed.has(key))
    console.log(
      JSON.stringify({ number: filed.set(key, filed.size + 1).size, ...(patch as object) }),
    )
  return JSON.stringify({ number: filed.get(key) })
}

createServer((request, response) => {
  if (request.headers.authorization !== `Basic ${btoa(`drover:${FORGE_TOKEN}`)}`)
    return void response.writeHead(401, { 'www-authenticate': 'Basic realm="forge"' }).end()
  answer(request).then(
    (body) => response.end(body),
    () => response.writeHead(404).end(),
  )
}).listen(Number(new URL(`http://${FORGE_HOST}`).port), '127.0.0.1', () =>
  console.error(`The forge is at http://${FORGE_HOST}`),
)
