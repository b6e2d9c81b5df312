import type { Environment } from '@drover/kernel/load'
import type { Dispatcher } from 'undici'

/** Steps are seconds apart, and a new TLS connection costs each a round trip or two. Deadlines are the stream's own. */
const OPTIONS = { keepAliveTimeout: 30_000, headersTimeout: 0, bodyTimeout: 0 }

/** A pool of connections, through the proxy that the environment names. */
export async function openDispatcher(env: Environment): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await import('undici')
  const read = (name: string): string => (env[name.toLowerCase()] || env[name] || '').trim()
  const proxy = (name: string): string => read(name).replace(/^(?!\w+:\/\/|$)/, 'http://')
  const [httpProxy, httpsProxy] = [proxy('HTTP_PROXY'), proxy('HTTPS_PROXY')]
  if (!httpProxy && !httpsProxy) return new Agent(OPTIONS)
  return new EnvHttpProxyAgent({ ...OPTIONS, httpProxy, httpsProxy, noProxy: read('NO_PROXY') })
}
