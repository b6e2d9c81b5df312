import type { LookupAddress } from 'node:dns'
import { lookup } from 'node:dns/promises'
import { once } from 'node:events'
import { connect, isIP, isIPv6, type Socket } from 'node:net'
import { DroverError } from '@drover/contracts/errors'
import type { Environment } from '../load.ts'
import { hostOf, portOf, proxyFor, refuseSocks } from './proxy.ts'
import { loadUndici } from './undici.ts'

/** Opens a CONNECT tunnel to the first of these hosts that the proxy can reach. */
export async function tunnel(
  proxy: URL,
  hosts: readonly string[],
  port: number,
  signal: AbortSignal,
): Promise<Socket> {
  refuseSocks(proxy)
  const credentials = Buffer.from(
    decodeURIComponent(`${proxy.username}:${proxy.password}`),
  ).toString('base64')
  const login = proxy.username ? { 'proxy-authorization': `Basic ${credentials}` } : undefined
  const { Client } = loadUndici()
  let refusal: Error | undefined
  for (const host of hosts) {
    const path = `${isIPv6(host) ? `[${host}]` : host}:${port}`
    const client = new Client(proxy.origin, { allowH2: false })
    const { statusCode, socket } = await client
      .connect({ path, headers: { host: path, ...login }, signal })
      .finally(() => client.destroy())
    if (statusCode === 200) return socket as Socket
    socket.on('error', () => {}).destroy()
    refusal ??= new Error(`the proxy answered ${statusCode} to CONNECT ${path}`)
  }
  throw refusal
}

/** Whether the operator relies on the proxy to keep names from leading to private addresses. */
export function sendsNames(env: Environment): boolean {
  return /^(true|1)$/i.test(env.DROVER_PROXY_BY_NAME?.trim() ?? '')
}

export interface Guard {
  env: Environment
  permits(address: string): boolean
  /** Aborting it closes a connection that is still being made. */
  signal: AbortSignal
}

/**
 * Connects to a host that a caller or a model chose, through the proxy if there is one. Throws
 * FORBIDDEN if the host has no permitted address. The socket or the proxy gets the very addresses
 * that were checked, which prevents DNS rebinding.
 */
export async function dial(url: URL, { env, permits, signal }: Guard): Promise<Socket> {
  const [host, port, proxy] = [hostOf(url), portOf(url), proxyFor(env, url)]
  const byName = proxy && sendsNames(env) && !isIP(host)
  const found: LookupAddress[] = await lookup(host, { all: true }).catch((error: unknown) => {
    if (byName) return []
    throw error
  })
  const usable = found.filter(({ address }) => permits(address))
  // Given a name, the proxy may pick any of its addresses.
  if (byName ? usable.length < found.length : usable.length === 0)
    throw new DroverError('FORBIDDEN', `${host} is not on the public internet`)
  signal.throwIfAborted()
  if (proxy) return tunnel(proxy, byName ? [host] : usable.map((one) => one.address), port, signal)
  // With `autoSelectFamily`, the socket asks `lookup` for a list of addresses.
  const socket = connect({
    host,
    port,
    noDelay: true,
    autoSelectFamily: true,
    lookup: (_host, _options, done) => done(null, usable),
  })
  await once(socket, 'connect', { signal }).catch((error: unknown) => {
    socket.destroy()
    throw error
  })
  return socket
}
