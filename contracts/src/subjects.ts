import { FORMAT } from './format.ts'
import type { ServiceName } from './ids.ts'
import type { SessionName, SessionRef } from './sessions.ts'

/** The names of the JetStream streams. */
/**
 * How long a request for work waits on a queue, in milliseconds. Queues refuse longer ones. That
 * keeps processes of format 1, which ask for 1000, from taking work that they cannot read.
 */
export const PULL_MS = 900

export const STREAMS = {
  events: 'DROVER_EVENTS',
  requests: 'DROVER_REQUESTS',
  replies: 'DROVER_REPLIES',
  work: 'DROVER_WORK',
} as const

/** The address of one replica: `<lane>.<service>.v<format>-<id>`. An id is never reused. */
export type Address = string

/** Makes a unique address for a new replica. */
export function newAddress(lane: string, service: ServiceName): Address {
  return `${lane}.${service}.v${FORMAT}-${crypto.randomUUID().slice(-12)}`
}

/** The format of the replica at an address. Addresses of format 1 do not include it. */
export function formatAt(address: Address): number {
  return Number(/\.v(\d+)-[^.]*$/.exec(address)?.[1] ?? 1)
}

/** The lane of the replica at an address. */
export function laneAt(address: Address): string {
  return address.slice(0, address.indexOf('.'))
}

/** The service of the replica at an address. */
export function serviceAt(address: Address): ServiceName {
  return address.split('.')[1] as ServiceName
}

/** A work queue: the prefix of its subjects, and the durable consumer that replicas share. */
export interface Queue {
  prefix: string
  consumer: string
  /** A delivery that is not acknowledged in this many milliseconds goes to another consumer. */
  ackWaitMs: number
}

function workQueue(lane: string, name: string, ackWaitMs: number): Queue {
  return { prefix: `drover.work.${lane}.${name}`, consumer: `${lane}-${name}`, ackWaitMs }
}

/** The queues that Drover consumes from. */
export const queues = {
  requests: { prefix: 'drover.requests', consumer: 'ingress', ackWaitMs: 2000 } satisfies Queue,
  wake: (lane: string): Queue => workQueue(lane, 'wake', 600),
  model: (lane: string): Queue => workQueue(lane, 'model', 600),
  tools: (lane: string, pool: string): Queue => workQueue(lane, `tools-${pool}`, 10_000),
}

/** Builds every NATS subject that Drover uses. */
export const subjects = {
  requests: (tenant: string, kind = 'run'): string =>
    `drover.requests.${tenant}${kind === 'run' ? '' : `.${kind}`}`,
  reply: (tenant: string, id: string): string => `drover.replies.${tenant}.${id}`,
  /** Pass `>` as the type for all of a session's events. */
  event: ({ tenant, id }: SessionName, type: string): string =>
    `drover.events.${tenant}.${id}.${type.replaceAll('/', '.')}`,
  /** The subject includes the session, so that erasure can find its work on any queue. */
  work: ({ prefix }: Queue, { tenant, uid }: SessionRef): string => `${prefix}.${tenant}.${uid}`,
  allWork: ({ tenant, uid }: SessionRef): string => `drover.work.*.*.${tenant}.${uid}`,
  live: ({ tenant, id }: SessionName): string => `drover.live.${tenant}.${id}`,
  /** The subject includes the sender, so that NATS permissions can enforce who it is. */
  calls: (to: Address, from: Address): string => `drover.rpc.${to}.${from}`,
  ping: (address: Address): string => `drover.ping.${address}`,
  inbox: (address: Address): string => `drover.inbox.${address}`,
  presence: (lane: string, service: ServiceName | '*'): string =>
    `drover.presence.${lane}.${service}`,
  rollCall: (lane: string, service: ServiceName): string => `drover.roll.${lane}.${service}`,
  catalogChanged: (lane: string): string => `drover.catalog.${lane}`,
}
