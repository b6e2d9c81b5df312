import type { ApiKey, KeyRequest, NewApiKey } from '@drover/contracts/keys'
import type { RequestOptions, Transport } from './transport.ts'

/**
 * The tenant's API keys or, for the operator, those of every tenant. It needs the scope `admin`.
 *
 * @example
 * const { key } = await drover.keys.create({ name: 'billing', scopes: ['read', 'run'] })
 */
export class Keys {
  readonly #transport: Transport

  constructor(transport: Transport) {
    this.#transport = transport
  }

  /** Creates a key. Its secret is in this reply, and cannot be read later. */
  create(key: KeyRequest, options?: RequestOptions): Promise<NewApiKey> {
    return this.#transport.json('POST', '/v1/keys', { ...options, json: key })
  }

  /** Lists the keys, including the revoked ones. */
  list({ tenant, ...options }: RequestOptions & { tenant?: string } = {}): Promise<ApiKey[]> {
    return this.#transport.all('/v1/keys', { ...options, query: { tenant } })
  }

  /** Revokes a key. Every replica refuses it within 3 seconds. */
  revoke(id: string, options?: RequestOptions): Promise<void> {
    return this.#transport.json('DELETE', `/v1/keys/${encodeURIComponent(id)}`, options)
  }
}
