import { DroverError } from '@drover/contracts/errors'
import { openDispatcher } from '@drover/kernel/network/clients'
import type { Environment } from '@drover/plugin'
import { LRUCache } from 'lru-cache'
import type { Dispatcher } from 'undici'
import { addressOf } from './addressing.ts'
import { type Address, CLOUDS, type CloudClient } from './clouds/cloud.ts'
import { withCredentials } from './clouds/identity.ts'
import type { Endpoint } from './event-stream.ts'
import type { Failure } from './failures.ts'
import type { Protocol } from './protocol.ts'
import type { Provider, Settings } from './settings.ts'

export type Connection = Endpoint & { dispatcher: Dispatcher }

/** What decides where a request goes, and as whom. */
export interface Destination {
  model: string
  key: string | undefined
  protocol: Protocol
  settings: Settings
}

/**
 * Connections are kept alive between steps, since a new TLS connection costs a round trip or two.
 * Undici's timeouts are off because `EventStream` has its own.
 */
const POOLING = { keepAliveTimeout: 30_000, headersTimeout: 0, bodyTimeout: 0 }
const KEY_HEADER = /^authorization$|-key$/i

/** The secrets that a request carried. A provider's error may quote them. */
export function secretsOf(key: string | undefined, sent: Connection | undefined): string[] {
  const token = sent?.headers.authorization?.match(/^Bearer (.*)/)?.[1]
  return [key, token, sent?.headers['x-amz-security-token']].filter(
    (secret): secret is string => secret !== undefined && secret.length >= 8,
  )
}

/** Addresses and authenticates one provider's requests. */
export class Connections {
  readonly #provider: Provider
  readonly #env: Environment
  /** By model and key, where every request has the same URL and headers. */
  readonly #fixed = new LRUCache<string, Connection>({ max: 1024 })
  /** By key. The client of the process's own identity has the empty one. */
  readonly #clouds = new LRUCache<string, Promise<CloudClient>>({ max: 1024 })
  #dispatcher: Dispatcher | undefined

  constructor(provider: Provider, env: Environment) {
    this.#provider = provider
    this.#env = env
  }

  /** The connection for one request. It is for this body alone, since AWS's signature covers that. */
  async open(to: Destination, body: Uint8Array, signal: AbortSignal): Promise<Connection> {
    const { model, key = '', settings } = to
    const cloud = this.#cloudOf(to)
    if (!cloud) return this.#fixed.get(`${model} ${key}`) ?? this.#openFixed(to)
    this.#check(key)
    const { open } = await CLOUDS[cloud].load()
    const opening = this.#clouds.get(key) ?? open(this.#provider, to.key)
    this.#clouds.set(key, opening)
    const client = await withCredentials(opening, signal)
    const plain = (): Address => this.#plainAddress(to)
    const addressing = client.address({ model, body, headers: settings.headers ?? {}, plain })
    const connection = this.#connect(await withCredentials(addressing, signal))
    return { ...connection, frames: client.frames?.() }
  }

  /** Adds advice to a failure of authentication, and forgets the credentials that met it. */
  refused(failure: Failure, key: string | undefined): Failure {
    const { cloud, identity, credential = "the row's credential or apiKey" } = this.#provider
    const advice = cloud && identity && !key ? CLOUDS[cloud].advice : undefined
    this.#clouds.delete(key ?? '')
    return {
      ...failure,
      message: `${failure.message} (check ${advice ?? credential})`,
      retryable: failure.retryable || (advice !== undefined && /expired/i.test(failure.message)),
    }
  }

  close(): void {
    void this.#dispatcher?.close().catch(() => {})
  }

  /** The cloud whose SDK a request needs. Azure's is needed only if nothing else authenticates. */
  #cloudOf({ key, settings: { headers = {} } }: Destination): Provider['cloud'] {
    const { cloud, identity } = this.#provider
    if (cloud !== 'azure') return cloud
    const hasKey = key || Object.keys(headers).some((name) => KEY_HEADER.test(name))
    return identity && !hasKey ? cloud : undefined
  }

  #check(key: string): void {
    const { name, baseUrl, baseUrlVariable, credential, keyless } = this.#provider
    const { region, regionVariables } = this.#provider
    const lacking =
      (!key && !keyless && credential) ||
      (regionVariables ? !region && regionVariables[0] : !baseUrl && baseUrlVariable)
    if (lacking)
      throw new DroverError(
        'INVALID_CONFIG',
        `the provider "${name}" is off: give llm-gateway ${lacking}`,
      )
    if (region && !/^[a-z\d-]+$/.test(region))
      throw new DroverError(
        'INVALID_CONFIG',
        `the region of "${name}" must be a name such as us-east-1, and not ${JSON.stringify(region)}`,
      )
    if (/[^ -~]/.test(key))
      throw new DroverError(
        'INVALID_CONFIG',
        `the key of "${name}" has a line break or a character that is not ASCII`,
      )
  }

  #plainAddress({ key, protocol, settings: { headers } }: Destination): Address {
    const { name, baseUrl } = this.#provider
    return addressOf(protocol.addressing, { name, baseUrl, key, headers }, this.#env)
  }

  #openFixed(to: Destination): Connection {
    const { model, key = '' } = to
    this.#check(key)
    const connection = this.#connect(this.#plainAddress(to))
    this.#fixed.set(`${model} ${key}`, connection)
    return connection
  }

  #connect({ url, headers }: Address): Connection {
    const { origin, pathname, search } = new URL(url)
    this.#dispatcher ??= openDispatcher(this.#env, POOLING)
    return { dispatcher: this.#dispatcher, origin, path: pathname + search, headers }
  }
}
