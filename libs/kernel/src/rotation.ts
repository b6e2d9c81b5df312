/**
 * The round-robin order in which waiting tenants are served. A tenant that starts to wait goes
 * behind the others, but ahead of the one that was served last. So it waits for at most one grant
 * to each other tenant.
 */
export class Rotation implements Iterable<string> {
  readonly #tenants = new Set<string>()
  #servedLast: string | undefined;

  [Symbol.iterator](): SetIterator<string> {
    return this.#tenants.values()
  }

  /** A tenant that is already waiting keeps its place. */
  add(tenant: string): void {
    if (this.#tenants.has(tenant)) return
    this.#tenants.add(tenant)
    if (this.#servedLast !== undefined) this.served(this.#servedLast)
  }

  delete(tenant: string): void {
    this.#tenants.delete(tenant)
  }

  /** Moves the tenant to the back. */
  served(tenant: string): void {
    this.#servedLast = tenant
    if (this.#tenants.delete(tenant)) this.#tenants.add(tenant)
  }

  /** Replaces the set of waiting tenants. Those that were already waiting keep their order. */
  update(tenants: ReadonlySet<string> | ReadonlyMap<string, unknown>): void {
    for (const tenant of this.#tenants) if (!tenants.has(tenant)) this.#tenants.delete(tenant)
    for (const tenant of tenants.keys()) this.add(tenant)
  }
}
