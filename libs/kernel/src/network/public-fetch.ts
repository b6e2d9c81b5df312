import type { LookupAddress } from 'node:dns'
import { lookup } from 'node:dns/promises'
import { DroverError } from '@drover/contracts/errors'
import type { Agent, buildConnector } from 'undici'
import { z } from 'zod'
import type { Environment } from '../load.ts'
import { proxyFor, tunnel } from './proxy.ts'
import { loadUndici } from './undici.ts'

/** The schema of a row's setting that lists IP addresses and CIDR ranges. */
export const AddressRanges = z.array(
  z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], 'must be an IP address or a CIDR range'),
)

/** A request of `fetchPublic`. */
export interface PublicRequest {
  /** Addresses and CIDR ranges outside the public internet that may be reached too. */
  allow: readonly string[]
  /** The environment, which may name a proxy. */
  env: Environment
  signal: AbortSignal
  method?: string
  headers?: Record<string, string>
  body?: string
  redirect?: 'follow' | 'manual'
}

async function usableAddresses(host: string, allowed: readonly string[]): Promise<LookupAddress[]> {
  const { mayConnect } = await import('./addresses.ts')
  const usable = (await lookup(host, { all: true })).filter(({ address }) =>
    mayConnect(address, allowed),
  )
  if (usable.length > 0) return usable
  throw new DroverError('FORBIDDEN', `${host} is not on the public internet`)
}

/**
 * An HTTP agent that connects only to allowed addresses. It checks the very addresses that it gives
 * to the socket or the proxy, so neither a redirect nor DNS rebinding can bypass the check.
 */
function guardedAgent(allowed: readonly string[], env: Environment, signal: AbortSignal): Agent {
  const undici = loadUndici()
  async function open(
    target: buildConnector.Options,
    done: buildConnector.Callback,
  ): Promise<void> {
    const { protocol, hostname } = target
    const port = target.port || (protocol === 'https:' ? '443' : '80')
    const proxy = proxyFor(env, protocol, hostname, port)
    const usable = await usableAddresses(hostname, allowed)
    const addresses = usable.map(({ address }) => address)
    const httpSocket = proxy && (await tunnel(proxy, addresses, port, signal))
    if (httpSocket && protocol === 'http:') return done(null, httpSocket)
    // With `autoSelectFamily`, the socket asks `lookup` for a list of addresses.
    undici.buildConnector({
      lookup: (_host, _options, found) => found(null, usable),
      autoSelectFamily: true,
    })({ ...target, httpSocket }, done)
  }
  return new undici.Agent({
    connect: (target, done) => void open(target, done).catch((error: Error) => done(error, null)),
  })
}

/**
 * Fetches a URL that a caller or a model chose. Throws FORBIDDEN if it, or a redirect, leads outside
 * the public internet. The connection is closed once `read` has finished with the response.
 *
 * @example
 * const status = await fetchPublic(url, { allow: [], env: ctx.host.env, signal }, (r) => r.status)
 */
export async function fetchPublic<Result>(
  url: string,
  { allow, env, ...request }: PublicRequest,
  read: (response: Response) => Result | Promise<Result>,
): Promise<Result> {
  const dispatcher = guardedAgent(allow, env, request.signal)
  try {
    return await read((await loadUndici().fetch(url, { ...request, dispatcher })) as Response)
  } catch (error) {
    // `fetch` reports every failure as "fetch failed", and puts the reason in `cause`.
    throw (error as Error).cause ?? error
  } finally {
    await dispatcher.destroy()
  }
}
