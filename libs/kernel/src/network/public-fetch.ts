import type { Agent, buildConnector } from 'undici'
import { z } from 'zod'
import type { Environment } from '../load.ts'
import { dial } from './dial.ts'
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

/** An HTTP agent that checks each connection, so that no redirect can bypass the check. */
function guardedAgent(allowed: readonly string[], env: Environment, signal: AbortSignal): Agent {
  const undici = loadUndici()
  async function open(
    target: buildConnector.Options,
    done: buildConnector.Callback,
  ): Promise<void> {
    const { mayConnect } = await import('./addresses.ts')
    const permits = (address: string): boolean => mayConnect(address, allowed)
    const url = new URL(`${target.protocol}//${target.host}`)
    const httpSocket = await dial(url, { env, permits, signal })
    if (url.protocol === 'http:') done(null, httpSocket)
    else undici.buildConnector({})({ ...target, httpSocket }, done)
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
