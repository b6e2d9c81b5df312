import type { Credential, CredentialRequest, Reencrypted } from '@drover/contracts/credentials'
import type { RequestOptions, Transport } from './transport.ts'

const pathOf = (name: string): string => `/v1/credentials/${encodeURIComponent(name)}`

/**
 * The credentials that tools use for this client's calls: an end user's or, for an API key that
 * acts for none, the tenant's. A secret cannot be read back.
 *
 * @example
 * await drover.asUser('alice').credentials.set('github', { secret: token })
 */
export class Credentials {
  readonly #transport: Transport

  constructor(transport: Transport) {
    this.#transport = transport
  }

  /** Stores a secret or an OAuth grant, in place of any of the same name. */
  set(name: string, credential: CredentialRequest, options?: RequestOptions): Promise<Credential> {
    return this.#transport.json('PUT', pathOf(name), { ...options, json: credential })
  }

  /** Lists the credentials. An API key also sees those of its end users. */
  list({ owner, ...options }: RequestOptions & { owner?: string } = {}): Promise<Credential[]> {
    return this.#transport.all('/v1/credentials', { ...options, query: { owner }, pageSize: 1000 })
  }

  /** Deletes a credential, if there is one. It does not revoke it at its issuer. */
  delete(name: string, options?: RequestOptions): Promise<void> {
    return this.#transport.json('DELETE', pathOf(name), options)
  }

  /** Encrypts every tenant's credentials with the newest key. Only the operator may call it. */
  reencrypt(options?: RequestOptions): Promise<Reencrypted> {
    return this.#transport.json('POST', '/v1/credentials/reencrypt', options)
  }
}
