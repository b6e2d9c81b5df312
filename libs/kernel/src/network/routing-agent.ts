import { type ClientRequest, Agent as HttpAgent } from 'node:http'
import { type AgentOptions, Agent as HttpsAgent } from 'node:https'
import { isIPv6 } from 'node:net'
import { Agent, type AgentConnectOpts } from 'agent-base'
import { HttpProxyAgent } from 'http-proxy-agent'
import { HttpsProxyAgent } from 'https-proxy-agent'
import type { Environment } from '../load.ts'
import { proxyFor, refuseSocks } from './proxy.ts'

/** Hands each request to an agent for its route. Node's own `proxyEnv` reads NO_PROXY differently. */
export class RoutingAgent extends Agent {
  readonly #env: Environment
  readonly #options: AgentOptions
  readonly #routes = new Map<string, HttpAgent>()

  constructor(env: Environment, options: AgentOptions) {
    super(options)
    this.#env = env
    this.#options = options
  }

  connect(_: ClientRequest, { secureEndpoint, host = '', port }: AgentConnectOpts): HttpAgent {
    const scheme = secureEndpoint ? 'https' : 'http'
    const url = new URL(`${scheme}://${isIPv6(host) ? `[${host}]` : host}:${port}`)
    const proxy = proxyFor(this.#env, url)
    const key = `${scheme} ${proxy}`
    const agent = this.#routes.get(key) ?? this.#open(secureEndpoint, proxy)
    this.#routes.set(key, agent)
    return agent
  }

  override destroy(): void {
    for (const agent of this.#routes.values()) agent.destroy()
    super.destroy()
  }

  #open(isSecure: boolean, proxy: URL | undefined): HttpAgent {
    if (!proxy) return new (isSecure ? HttpsAgent : HttpAgent)(this.#options)
    refuseSocks(proxy)
    // This agent rewrites a request for the proxy only on a new connection, so it must not keep any.
    if (!isSecure) return new HttpProxyAgent(proxy)
    // The certificates among the options are for the target, and not for the proxy.
    return new HttpsProxyAgent(proxy, { keepAlive: this.#options.keepAlive })
  }
}
