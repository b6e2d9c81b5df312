/** Makes each kind of HTTP client follow `proxyFor`. With no proxy, none of them is changed. */
import type { Agent as NodeAgent } from 'node:http'
import type { AgentOptions } from 'node:https'
import type { Agent, Dispatcher } from 'undici'
import type { Environment } from '../load.ts'
import { proxyFor, proxyUrls } from './proxy.ts'
import { loadUndici } from './undici.ts'

/** Opens undici's pools of connections. */
export function openDispatcher(env: Environment, options: Agent.Options = {}): Dispatcher {
  const { Agent, Dispatcher, ProxyAgent } = loadUndici()
  const direct = new Agent(options)
  const proxied = new Map(
    proxyUrls(env).map(({ href }) => [href, new ProxyAgent({ ...options, uri: href })]),
  )
  if (proxied.size === 0) return direct
  const routeOf = (origin: string | URL = ''): Dispatcher =>
    proxied.get(proxyFor(env, new URL(origin))?.href ?? '') ?? direct
  return Object.assign(new Dispatcher(), {
    dispatch: (request: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler) =>
      routeOf(request.origin).dispatch(request, handler),
    close: () => Promise.all([direct, ...proxied.values()].map((agent) => agent.close())),
  })
}

/** Sends this process's `fetch`, and so that of every plugin, through the proxy. */
export function proxyGlobalFetch(env: Environment): void {
  if (proxyUrls(env).length === 0) return
  const dispatcher = openDispatcher(env).compose((dispatch) => (request, handler) => {
    // Node's `fetch` joins its own content-length to the caller's, as in "3, 3". Undici 8 refuses that.
    const headers = Object.entries(request.headers ?? {}).map(([name, value]) => [
      name,
      /^content-length$/i.test(name) ? `${value}`.split(',')[0] : value,
    ])
    return dispatch({ ...request, headers: Object.fromEntries(headers) }, handler)
  })
  loadUndici().setGlobalDispatcher(dispatcher)
}

/** A `fetch` that uses no proxy, for a server in this very process. */
export function directFetch(): typeof fetch {
  const dispatcher = openDispatcher({})
  const send = (url: string, init: object) => loadUndici().fetch(url, { ...init, dispatcher })
  return send as typeof fetch
}

/**
 * An agent for a library that uses `node:http` or `node:https`, so that it follows `HTTPS_PROXY`,
 * `HTTP_PROXY` and `NO_PROXY` as `fetch` does. Undefined if the environment names no proxy.
 *
 * @example
 * https.get(url, { agent: await proxyAgentOf(ctx.host.env) })
 */
export async function proxyAgentOf(
  env: Environment,
  options: AgentOptions = {},
): Promise<NodeAgent | undefined> {
  if (proxyUrls(env).length === 0) return undefined
  const { RoutingAgent } = await import('./routing-agent.ts')
  return new RoutingAgent(env, { keepAlive: true, ...options })
}
