/** The shop's own server. It signs customers in, and forwards their chats to Drover. */
import { randomUUID } from 'node:crypto'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { extname, join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { build, type Rolldown } from 'vite'

const { DROVER_URL = 'http://127.0.0.1:3080', DROVER_API_KEY, PORT = '3000' } = process.env
if (!DROVER_API_KEY) throw new Error('Set DROVER_API_KEY to a key with read, run and approve')

const CHAT = /^\/api\/chat((?:\/[\w-]+\/(?:stream|stop))?)$/
const SIGN_IN = /^\/sign-in\/(alice|bob)$/
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
}

/** The signed-in customers, by cookie. A real shop would ask for a password first. */
const customers = new Map<string | undefined, string>()

const { output: files } = (await build({
  root: join(import.meta.dirname, 'app'),
  build: { write: false },
  logLevel: 'error',
})) as Rolldown.RolldownOutput

/** The key stays on this server. `Drover-User` limits the request to the customer's own chats. */
async function forward(
  request: IncomingMessage,
  response: ServerResponse,
  path: string,
  customer: string,
): Promise<void> {
  const reply = await fetch(`${DROVER_URL}/v1/ai-sdk/support${path}`, {
    method: request.method,
    headers: {
      authorization: `Bearer ${DROVER_API_KEY}`,
      'drover-user': customer,
      'content-type': 'application/json',
    },
    body: request.method === 'POST' ? await buffer(request) : undefined,
  })
  response.writeHead(reply.status, {
    'content-type': reply.headers.get('content-type') ?? '',
    'cache-control': 'no-store',
  })
  await pipeline(reply.body ?? [], response)
}

const server = createServer((request, response) => {
  const { method, url = '/', headers } = request
  const customer = customers.get(/\bcustomer=([\w-]+)/.exec(headers.cookie ?? '')?.[1])

  const [, name] = SIGN_IN.exec(url) ?? []
  if (name && method === 'POST') {
    const token = randomUUID()
    customers.set(token, name)
    const cookie = `customer=${token}; Path=/; HttpOnly; SameSite=Strict`
    return response.writeHead(303, { location: '/', 'set-cookie': cookie }).end()
  }
  if (url === '/api/me') return response.end(customer)

  const [, path] = CHAT.exec(url) ?? []
  if (path !== undefined) {
    if (!customer) return response.writeHead(401).end('Sign in first.')
    // If Drover is away, the browser sees a broken connection, and tries again.
    return forward(request, response, path, customer).catch(() => response.destroy())
  }

  const file = files.find(({ fileName }) => fileName === (url.slice(1) || 'index.html'))
  if (!file) return response.writeHead(404).end()
  response.setHeader('content-type', `${TYPES[extname(file.fileName)]}; charset=utf-8`)
  return response.end(file.type === 'chunk' ? file.code : file.source)
})

server.listen(Number(PORT), '127.0.0.1', () =>
  console.log(`Open http://127.0.0.1:${(server.address() as AddressInfo).port}`),
)
