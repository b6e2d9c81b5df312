import type { Tenant } from './tenant.ts'

export const INTERFACES = { http: 'HTTP', sdk: 'SDK', cli: 'CLI', nats: 'NATS', sse: 'SSE' }

/** One timed call: what it does through each interface that offers it, and a check of its result. */
export type Attempt = { [Name in keyof typeof INTERFACES]?: () => Promise<any> } & {
  check(result: any): unknown
}

export interface Operation {
  name: string
  /** The small and the large input. Each gets a tenant of its own. */
  sizes: [number, number]
  unit: string
  /** Makes what all the attempts share. It is not timed. */
  seed?(tenant: Tenant, size: number): Promise<unknown>
  /** Prepares one attempt, untimed. `id` is new each time. */
  prepare(tenant: Tenant, size: number, id: string): Attempt | Promise<Attempt>
}
