import type { Environment } from '@drover/kernel/load'
import { proxiesOf } from '@drover/kernel/proxies'
import type { Dispatcher } from 'undici'

/** Steps are seconds apart, and a new TLS connection costs each a round trip or two. Deadlines are the stream's own. */
const OPTIONS = { keepAliveTimeout: 30_000, headersTimeout: 0, bodyTimeout: 0 }

/** A pool of connections, through the proxy that the environment names. */
export async function openDispatcher(env: Environment): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await import('undici')
  const proxies = proxiesOf(env)
  return proxies.httpProxy || proxies.httpsProxy
    ? new EnvHttpProxyAgent({ ...OPTIONS, ...proxies })
    : new Agent(OPTIONS)
}
