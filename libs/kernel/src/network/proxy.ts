/** The rule that says which requests go through a proxy. Every client in Drover asks `proxyFor`. */
import { BlockList, isIP } from 'node:net'
import { DroverError } from '@drover/contracts/errors'
import type { Environment } from '../load.ts'
import { proxiesOf } from '../proxies.ts'

/** These addresses mean something else on the proxy's machine. Clouds serve identities on them. */
const LINK_LOCAL = ['169.254.0.0/16', 'fe80::/10', 'fd00:ec2::/32']

/** A URL's host as a socket takes it: an IPv6 address has no brackets. */
export function hostOf({ hostname }: Pick<URL, 'hostname'>): string {
  return hostname.replace(/^\[(.*)\]$/, '$1')
}

export function portOf({ port, protocol }: URL): number {
  return Number(port || (protocol === 'https:' ? 443 : 80))
}

function isInRange(address: string, range: string): boolean {
  const [base = '', bits] = range.split('/')
  const family = isIP(base)
  const length = family === 4 ? 32 : 128
  if (!family || !/^\d+$/.test(bits ?? '0') || Number(bits) > length) return false
  const list = new BlockList()
  list.addSubnet(base, Number(bits ?? length), family === 4 ? 'ipv4' : 'ipv6')
  return list.check(address, isIP(address) === 4 ? 'ipv4' : 'ipv6')
}

/** An entry is `*`, a domain with the names under it, an address or a CIDR range. It may have a port. */
function isExempt(url: URL, entry: string): boolean {
  const [, hostname = entry, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? []
  if (port && Number(port) !== portOf(url)) return false
  const [host, pattern] = [hostOf(url).replace(/\.$/, ''), hostOf({ hostname })]
  if (pattern === '*') return true
  return isIP(host)
    ? isInRange(host, pattern)
    : `.${host}`.endsWith(`.${pattern.replace(/^\*?\.|\.$/g, '')}`)
}

function parse(proxy: string): URL {
  const url = URL.parse(proxy)
  if (url && /^(https?|socks5?):$/.test(url.protocol)) return url
  throw new DroverError(
    'INVALID_CONFIG',
    'HTTPS_PROXY and HTTP_PROXY must be http, https or socks5 URLs, with any password percent-encoded',
  )
}

export function isSocks({ protocol }: URL): boolean {
  return protocol.startsWith('socks')
}

/** Only undici's clients speak SOCKS. */
export function refuseSocks(proxy: URL): void {
  if (isSocks(proxy))
    throw new DroverError('INVALID_CONFIG', 'this request needs an HTTP proxy, and not a SOCKS one')
}

/** The proxies that the environment names. Throws if one is not a usable URL. */
export function proxyUrls(env: Environment): URL[] {
  const { httpProxy, httpsProxy } = proxiesOf(env)
  return [...new Set([httpsProxy, httpProxy])].filter(Boolean).map(parse)
}

/** The proxy that a request to this URL must go through, if any. */
export function proxyFor(env: Environment, url: URL): URL | undefined {
  const { httpProxy, httpsProxy, noProxy } = proxiesOf(env)
  const proxy = (url.protocol === 'https:' && httpsProxy) || httpProxy
  if (!proxy) return undefined
  const exemptions = [...(noProxy.toLowerCase().match(/[^\s,]+/g) ?? []), ...LINK_LOCAL]
  return exemptions.some((entry) => isExempt(url, entry)) ? undefined : parse(proxy)
}
