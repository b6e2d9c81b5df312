import { once, setMaxListeners } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http'
import type { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Duplex, pipeline } from 'node:stream'
import { DroverError, messageOf } from '@drover/contracts/errors'
import type { Environment } from '@drover/kernel/load'
import { dial } from '@drover/kernel/network/dial'
import { portOf } from '@drover/kernel/network/proxy'
import { grantFor, mayConnect } from './hosts.ts'

const MAX_CONNECTIONS = 256
const MAX_REFUSALS = 10

interface Proxy {
  /** The path of the Unix socket that it listens on. */
  socket: string
  /** Ends every connection, and returns the hosts that were refused. */
  close(): Promise<string[]>
}

function isForbidden(error: unknown): boolean {
  return error instanceof DroverError && error.code === 'FORBIDDEN'
}

function failure(error: unknown): [status: number, text: string] {
  return [isForbidden(error) ? 403 : 502, `Drover's proxy: ${messageOf(error)}\n`]
}

/**
 * Starts an HTTP proxy for one command. It is the command's only route out of its sandbox. `env` may
 * name a further proxy.
 */
export async function openProxy(allowed: readonly string[], env: Environment): Promise<Proxy> {
  const closing = new AbortController()
  setMaxListeners(MAX_CONNECTIONS, closing.signal)
  const refused = new Set<string>()
  const sockets = new Set<Duplex>()
  const track = <S extends Duplex>(socket: S): S => {
    sockets.add(socket)
    return socket.on('error', () => {}).on('close', () => sockets.delete(socket))
  }

  async function connect(url: URL | null): Promise<Socket> {
    if (!url) throw new DroverError('FORBIDDEN', 'send an http:// URL, or CONNECT')
    const port = portOf(url)
    const refuse = (): never => {
      if (refused.size < MAX_REFUSALS) refused.add(`${url.hostname.slice(0, 253)}:${port}`)
      const message = `${url.hostname}:${port} is not among the hosts that this agent may reach`
      throw new DroverError('FORBIDDEN', message)
    }
    const grant = grantFor(allowed, url.hostname, port) ?? refuse()
    const permits = (address: string): boolean => mayConnect(grant, address)
    const socket = await dial(url, { env, permits, signal: closing.signal }).catch(
      (error: unknown) => (isForbidden(error) ? refuse() : Promise.reject(error)),
    )
    if (closing.signal.aborted) socket.destroy()
    return track(socket)
  }

  async function forward(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const url = URL.parse(incoming.url ?? '')
      const socket = await connect(url?.protocol === 'http:' ? url : null)
      // The bridge routes a connection by its first request.
      response.shouldKeepAlive = false
      const { 'proxy-connection': _, 'proxy-authorization': __, ...headers } = incoming.headers
      const outgoing = request({
        method: incoming.method,
        path: `${url?.pathname}${url?.search}`,
        headers: { ...headers, host: url?.host, connection: 'close' },
        createConnection: () => socket,
      })
      incoming.pipe(outgoing.on('error', () => {}))
      const [answer] = (await once(outgoing, 'response')) as [IncomingMessage]
      pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.rawHeaders), () =>
        socket.destroy(),
      )
    } catch (error) {
      const [status, text] = failure(error)
      response.writeHead(status, { 'content-type': 'text/plain', connection: 'close' }).end(text)
    }
  }

  async function tunnel(incoming: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    try {
      const socket = await connect(URL.parse(`https://${incoming.url}`))
      client.write('HTTP/1.1 200 OK\r\n\r\n')
      socket.write(head)
      pipeline(client, socket, client, () => {})
    } catch (error) {
      const [status, text] = failure(error)
      client.end(`HTTP/1.1 ${status} Not Connected\r\nConnection: close\r\n\r\n${text}`)
    }
  }

  const folder = await mkdtemp(join(tmpdir(), 'drover-proxy-'))
  const socket = join(folder, 'socket')
  const server = createServer({ requestTimeout: 0 }, forward)
    .on('connect', tunnel)
    .on('connection', track)
  server.maxConnections = MAX_CONNECTIONS
  await once(server.listen(socket), 'listening')
  return {
    socket,
    async close() {
      closing.abort()
      server.close()
      for (const open of sockets) open.destroy()
      await rm(folder, { recursive: true, force: true })
      return [...refused]
    },
  }
}
