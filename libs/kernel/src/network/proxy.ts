import { isIPv6, type Socket } from 'node:net'
import type { Environment } from '../load.ts'
import { proxiesOf } from '../proxies.ts'
import { loadUndici } from './undici.ts'

/** The proxy that the environment names for this host, if any. */
export function proxyFor(
  env: Environment,
  protocol: string,
  hostname: string,
  port: string,
): URL | undefined {
  const { httpProxy, httpsProxy, noProxy } = proxiesOf(env)
  const proxy = (protocol === 'https:' && httpsProxy) || httpProxy
  const names = [hostname, `${hostname}:${port}`, `[${hostname}]`, `[${hostname}]:${port}`]
  const isExempt = (entry: string): boolean =>
    entry === '*' || names.some((name) => `.${name}`.endsWith(`.${entry.replace(/^\*?\./, '')}`))
  const exemptions = noProxy.toLowerCase().match(/[^\s,]+/g)
  if (!proxy || exemptions?.some(isExempt)) return undefined
  const url = URL.parse(proxy)
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url
  throw new Error('the proxy in the environment is not an http or https URL')
}

/**
 * Opens a CONNECT tunnel to the first of these addresses that the proxy can reach. It sends
 * addresses because, given a name, the proxy would resolve it unchecked.
 */
export async function tunnel(
  proxy: URL,
  addresses: readonly string[],
  port: string,
  signal: AbortSignal,
): Promise<Socket> {
  const credentials = Buffer.from(
    decodeURIComponent(`${proxy.username}:${proxy.password}`),
  ).toString('base64')
  const login = proxy.username ? { 'proxy-authorization': `Basic ${credentials}` } : undefined
  const { Client } = loadUndici()
  let refusal = ''
  for (const address of addresses) {
    const path = `${isIPv6(address) ? `[${address}]` : address}:${port}`
    const client = new Client(proxy.origin, { allowH2: false })
    const { statusCode, socket } = await client
      .connect({ path, headers: { host: path, ...login }, signal })
      .finally(() => client.destroy())
    if (statusCode === 200) return socket as Socket
    socket.on('error', () => {}).destroy()
    refusal ||= `the proxy answered ${statusCode} to CONNECT ${path}`
  }
  throw new Error(refusal)
}
