import { loadUndici } from '@drover/kernel/network/undici'
import { type Environment, proxiesOf } from '@drover/plugin'
import type { Dispatcher } from 'undici'

/**
 * Connections are kept alive between steps, since a new TLS connection costs a round trip or two.
 * Undici's timeouts are off because `EventStream` has its own.
 */
const OPTIONS = { keepAliveTimeout: 30_000, headersTimeout: 0, bodyTimeout: 0 }

/** Opens a connection pool. It uses the proxy that the environment names, if any. */
export function openDispatcher(env: Environment): Dispatcher {
  const { Agent, EnvHttpProxyAgent } = loadUndici()
  const proxies = proxiesOf(env)
  return proxies.httpProxy || proxies.httpsProxy
    ? new EnvHttpProxyAgent({ ...OPTIONS, ...proxies })
    : new Agent(OPTIONS)
}
