import { lookup } from 'node:dns/promises'
import { once } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http'
import { connect, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Duplex, pipeline } from 'node:stream'
import { messageOf } from '@drover/contracts/errors'
import { type Grant, grantFor, mayConnect } from './hosts.ts'

const MAX_CONNECTIONS = 256
const MAX_REFUSALS = 10

interface Proxy {
  /** The path of the Unix socket that it listens on. */
  socket: string
  /** Ends every connection, and returns the hosts that were refused. */
  close(): Promise<string[]>
}

class Forbidden extends Error {}

function failure(error: unknown): [status: number, text: string] {
  return [error instanceof Forbidden ? 403 : 502, `Drover's proxy: ${messageOf(error)}\n`]
}

/** Starts an HTTP proxy for one command. It is the command's only route out of its sandbox. */
export async function openProxy(allowed: readonly string[]): Promise<Proxy> {
  const refused = new Set<string>()
  const sockets = new Set<Duplex>()
  const track = <S extends Duplex>(socket: S): S => {
    sockets.add(socket)
    return socket.on('error', () => {}).on('close', () => sockets.delete(socket))
  }

  /** Connects to the same addresses that it checked, which prevents DNS rebinding. */
  async function dial(url: URL | null): Promise<Socket> {
    if (url?.protocol !== 'http:') throw new Forbidden('send an http:// URL, or CONNECT')
    const [host, port] = [url.hostname.replace(/^\[|\]$/g, ''), Number(url.port || 80)]
    const grant: Grant | undefined = grantFor(allowed, url.hostname, port)
    const addresses = grant
      ? (await lookup(host, { all: true })).filter(({ address }) => mayConnect(grant, address))
      : []
    if (addresses.length === 0) {
      if (refused.size < MAX_REFUSALS) refused.add(`${url.hostname.slice(0, 253)}:${port}`)
      throw new Forbidden(
        `${url.hostname}:${port} is not among the hosts that this agent may reach`,
      )
    }
    const socket = track(
      connect({
        host,
        port,
        autoSelectFamily: true,
        lookup: (_name, _options, done) => done(null, addresses),
      }),
    )
    await once(socket, 'connect')
    if (!server.listening) socket.destroy()
    return socket
  }

  async function forward(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const url = URL.parse(incoming.url ?? '')
      const socket = await dial(url)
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
      const socket = await dial(URL.parse(`http://${incoming.url}`))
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
      server.close()
      for (const open of sockets) open.destroy()
      await rm(folder, { recursive: true, force: true })
      return [...refused]
    },
  }
}
