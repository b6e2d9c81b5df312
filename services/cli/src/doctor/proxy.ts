import { lookup } from 'node:dns/promises'
import { once } from 'node:events'
import { connect, isIP } from 'node:net'
import { messageOf } from '@drover/contracts/errors'
import type { Environment, LoadedRow } from '@drover/kernel/load'
import { openDispatcher } from '@drover/kernel/network/clients'
import { sendsNames, tunnel } from '@drover/kernel/network/dial'
import { hostOf, isSocks, portOf, proxyFor, proxyUrls } from '@drover/kernel/network/proxy'
import { type Check, type Finding, fail, ok, TIMEOUT_MS, warn } from './finding.ts'

const URL_VARIABLE = /^(AWS_ENDPOINT_URL|OTEL_EXPORTER_OTLP_.*ENDPOINT$|.*_BASE_URL$)/
const URL_SETTINGS = ['url', 'baseUrl', 'issuer', 'jwksUrl']
const BY_NAME = 'If the proxy itself refuses private addresses, set DROVER_PROXY_BY_NAME=true.'

/** The origins that the variables and the rows name: S3, collectors, issuers, webhooks and the like. */
function originsIn(rows: readonly LoadedRow[], env: Environment): URL[] {
  const values = [
    ...Object.entries(env).flatMap(([name, value]) => (URL_VARIABLE.test(name) ? [value] : [])),
    ...rows.flatMap(({ config }) => URL_SETTINGS.map((key) => Object(config)[key])),
  ]
  const origins = values.map((value) => URL.parse(`${value}`)?.origin ?? '')
  return [...new Set(origins)].filter((text) => /^https?:/.test(text)).map((text) => new URL(text))
}

/** Asks the proxy for the origin the way a client would. No path is asked for, so nothing is changed. */
async function reach(origin: URL, proxy: URL, env: Environment): Promise<void> {
  const signal = AbortSignal.timeout(TIMEOUT_MS)
  if (origin.protocol === 'https:')
    return void (await tunnel(proxy, [hostOf(origin)], portOf(origin), signal)).destroy()
  const dispatcher = openDispatcher(env)
  const { statusCode } = await dispatcher
    .request({ origin: origin.origin, path: '/', method: 'HEAD', signal })
    .finally(() => dispatcher.close())
  // Any other status is more likely the server's own.
  if (statusCode === 407 || (statusCode >= 500 && statusCode !== 501))
    throw new Error(`the proxy answered ${statusCode} to HEAD ${origin}`)
}

/** `web_fetch` and commands give the proxy an address in place of a name. */
async function reachByAddress(origin: URL, proxy: URL): Promise<Finding | undefined> {
  const harm = 'so `web_fetch`, OAuth credentials and commands may fail'
  const found = await lookup(hostOf(origin), { all: true }).catch(() => undefined)
  if (!found)
    return warn(
      `only the proxy resolves ${origin.hostname}, ${harm}`,
      `Give Drover DNS. ${BY_NAME}`,
    )
  const addresses = found.map(({ address }) => address)
  return tunnel(proxy, addresses, portOf(origin), AbortSignal.timeout(TIMEOUT_MS)).then(
    (socket) => void socket.destroy(),
    (error: unknown) =>
      warn(`${messageOf(error)}, ${harm}`, `Have the proxy accept public addresses. ${BY_NAME}`),
  )
}

async function judge(origin: URL, proxy: URL, env: Environment): Promise<Finding | undefined> {
  try {
    await reach(origin, proxy, env)
  } catch (error) {
    const wantsLogin = /\b407\b/.test(messageOf(error))
    return fail(
      `${origin.host}: ${messageOf(error)}`,
      wantsLogin
        ? "Put the right user and password in the proxy's URL, percent-encoded."
        : `Allow ${origin.host} on the proxy. If it is inside your network, add ${origin.hostname} to NO_PROXY.`,
    )
  }
  const isTelling = origin.protocol === 'https:' && !isIP(hostOf(origin)) && !sendsNames(env)
  return isTelling ? reachByAddress(origin, proxy) : undefined
}

async function check(rows: readonly LoadedRow[], env: Environment): Promise<Finding> {
  const proxies = proxyUrls(env)
  if (proxies.some(isSocks))
    return warn('S3, traces, `web_fetch` and commands cannot use SOCKS', 'Use an HTTP proxy.')
  for (const proxy of proxies) {
    const socket = connect(portOf(proxy), hostOf(proxy))
    await once(socket, 'connect', { signal: AbortSignal.timeout(TIMEOUT_MS) })
      .catch((error: unknown) => {
        throw new Error(`cannot reach ${proxy.host}: ${messageOf(error)}`)
      })
      .finally(() => socket.destroy())
  }
  const judging = originsIn(rows, env).flatMap((origin) => {
    const proxy = proxyFor(env, origin)
    return proxy ? [judge(origin, proxy, env)] : []
  })
  const findings = (await Promise.all(judging)).filter((finding) => !!finding)
  const hosts = proxies.map(({ host }) => host).join(' and ')
  return (
    findings.find(({ status }) => status === 'fail') ??
    findings[0] ??
    ok(`requests leave through ${hosts}; configured servers tried through it: ${judging.length}`)
  )
}

/** A check of the proxy, if the environment names one. */
export function proxy(rows: readonly LoadedRow[], env: Environment): Check[] {
  if (!Object.keys(env).some((name) => /^https?_proxy$/i.test(name) && env[name]?.trim())) return []
  const fix = 'Correct HTTPS_PROXY and HTTP_PROXY. On Kubernetes, let the pod reach the proxy.'
  return [{ name: 'proxy', fix, run: () => check(rows, env) }]
}
