import type { Cap, CapRequest } from '@drover/contracts/caps'
import type { RequestOptions, Transport } from './transport.ts'

type InTenant = RequestOptions & {
  /** For the operator: another tenant, which then cannot change the cap. */
  tenant?: string
}

/**
 * Limits on what a tenant, an agent or an end user may spend in a day or a month. Changing them
 * needs the scope `admin`.
 *
 * @example
 * await drover.caps.set('alice', { period: 'day', cost: 2, owner: 'user:alice' })
 */
export class Caps {
  readonly #transport: Transport

  constructor(transport: Transport) {
    this.#transport = transport
  }

  /** Creates or replaces a cap. */
  set(id: string, cap: CapRequest, { tenant, ...options }: InTenant = {}): Promise<Cap> {
    return this.#transport.json('PUT', pathOf(id), { ...options, query: { tenant }, json: cap })
  }

  /** Returns a cap, with what has been spent against it and when it resets. */
  get(id: string, { tenant, ...options }: InTenant = {}): Promise<Cap> {
    return this.#transport.json('GET', pathOf(id), { ...options, query: { tenant } })
  }

  /** Lists the caps. An end user gets only those that name them. */
  list({ tenant, ...options }: InTenant = {}): Promise<Cap[]> {
    return this.#transport.all('/v1/caps', { ...options, query: { tenant }, pageSize: 1000 })
  }

  /** Deletes a cap. It succeeds if there is none. */
  delete(id: string, { tenant, ...options }: InTenant = {}): Promise<void> {
    return this.#transport.json('DELETE', pathOf(id), { ...options, query: { tenant } })
  }
}

const pathOf = (id: string): string => `/v1/caps/${encodeURIComponent(id)}`
