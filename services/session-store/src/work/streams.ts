import { randomUUID } from 'node:crypto'
import { MB } from '@drover/contracts/limits'
import { STREAMS } from '@drover/contracts/subjects'
import {
  type AccountLimits,
  DiscardPolicy,
  type JetStreamAccountStats,
  JetStreamApiError,
  type JetStreamManager,
  RetentionPolicy,
  StorageType,
  type StreamConfig,
} from '@nats-io/jetstream'
import { z } from 'zod'

const HOUR_NS = 3600e9
const DEFAULT_MEGABYTES = { work: 128, events: 1024, requests: 256, replies: 256 }
/** The part of an account that the streams take, if it is too small for their default sizes. */
const ACCOUNT_SHARE = 0.75

type Kind = keyof typeof DEFAULT_MEGABYTES
const KINDS = Object.keys(DEFAULT_MEGABYTES) as Kind[]

const bounds = (hours: number, size: string) =>
  z
    .strictObject({
      maxAgeHours: z.number().positive().default(hours),
      maxMegabytes: z.int().positive().optional().describe(size),
    })
    .prefault({})
const byDefault = (kind: Kind): string =>
  `By default ${DEFAULT_MEGABYTES[kind]}, or less if the NATS account has no room for that`

export const StreamsConfig = z.strictObject({
  replicas: z
    .int()
    .min(1)
    .max(5)
    .optional()
    .describe('Replicas of each stream. By default 3 if JetStream is clustered, otherwise 1'),
  events: bounds(7 * 24, byDefault('events')),
  requests: bounds(7 * 24, byDefault('requests')),
  replies: bounds(7 * 24, byDefault('replies')),
  work: bounds(24, 'By default there is no limit, unless the NATS account requires one'),
})
export type StreamsConfig = z.infer<typeof StreamsConfig>

type Stream = Partial<StreamConfig> & { name: string }

const SHAPES: Record<Kind, () => Partial<StreamConfig>> = {
  // Queued work is also in PostgreSQL, and admission limits it, so this stream needs neither a disk
  // nor a size limit.
  work: () => ({ retention: RetentionPolicy.Workqueue, storage: StorageType.Memory }),
  // The relay uses the description to tell this stream from an earlier one of the same name.
  events: () => ({ description: `Drover's events (${randomUUID()})` }),
  replies: () => ({}),
  requests: () => ({
    retention: RetentionPolicy.Workqueue,
    discard: DiscardPolicy.New,
    // The shortest window that NATS allows. Nats-Msg-Id is shared by all tenants, and a repeated
    // request must reach the store to be answered.
    duplicate_window: 100e6,
  }),
}

/** What an account allows streams with some number of replicas, in bytes of one replica. */
export interface Allowance {
  total: number
  /** The part of `total` that no stream has taken. */
  free: number
  perStream: number
  requiresSizes: boolean
}

export function allowanceOf(account: JetStreamAccountStats, replicas: number): Allowance {
  const tier = account.tiers?.[`R${replicas}`]
  const { limits, storage, reserved_storage = 0 } = tier ?? account
  const limitOf = (name: keyof AccountLimits): number =>
    Number(limits[name]) > 0 ? Number(limits[name]) : Infinity
  // Only a limit without tiers counts each replica.
  const total = limitOf('max_storage') / (tier ? 1 : replicas)
  return {
    total,
    free: total - Math.max(storage / replicas, reserved_storage),
    perStream: limitOf('storage_max_stream_bytes'),
    requiresSizes: limits.max_bytes_required,
  }
}

/**
 * Each stream's size in bytes, or -1 for no limit. It depends on the account's limits and not on
 * its use, so that a restart never shrinks a stream.
 */
export function sizesOf(config: StreamsConfig, allowance: Allowance): Record<Kind, number> {
  const givenOf = (kind: Kind): number => (config[kind].maxMegabytes ?? 0) * MB
  const usualOf = (kind: Kind): number =>
    givenOf(kind) || (kind === 'work' && !allowance.requiresSizes)
      ? 0
      : Math.min(DEFAULT_MEGABYTES[kind] * MB, allowance.perStream)
  const sum = (sizeOf: (kind: Kind) => number): number =>
    KINDS.reduce((bytes, kind) => bytes + sizeOf(kind), 0)
  const [given, usual] = [sum(givenOf), sum(usualOf)]
  const scale =
    given + usual <= allowance.total ? 1 : (ACCOUNT_SHARE * (allowance.total - given)) / usual
  const sizeOf = (kind: Kind): number =>
    givenOf(kind) || (usualOf(kind) ? Math.max(MB, Math.floor(usualOf(kind) * scale)) : -1)
  return Object.fromEntries(KINDS.map((kind) => [kind, sizeOf(kind)])) as Record<Kind, number>
}

/** How many more megabytes the streams would take from the account, and how many it has free. */
export async function roomFor(
  manager: JetStreamManager,
  config: StreamsConfig,
): Promise<{ needed: number; free: number }> {
  const account = await manager.getAccountInfo()
  const names = await Array.fromAsync(manager.streams.names())
  const existing = await Promise.all(
    KINDS.filter((kind) => names.includes(STREAMS[kind])).map(
      async (kind) => (await manager.streams.info(STREAMS[kind])).config,
    ),
  )
  const replicas = existing[0]?.num_replicas ?? config.replicas ?? (account.tiers?.R3 ? 3 : 1)
  const allowance = allowanceOf(account, replicas)
  const total = (sizes: number[]): number => sizes.reduce((sum, size) => sum + Math.max(size, 0), 0)
  const wanted = total(Object.values(sizesOf(config, allowance)))
  const reserved = total(existing.map(({ max_bytes }) => max_bytes))
  return {
    needed: Math.max(0, Math.ceil((wanted - reserved) / MB)),
    free: Math.max(0, Math.floor(Math.min(allowance.free, allowance.total - reserved) / MB)),
  }
}

const ERRORS = {
  /** NATS's own Helm chart turns the memory store off. */
  noMemory: [10005, 10023, 10028, 10122],
  noRoom: [10002, 10023, 10047, 10122],
  nameInUse: [10058],
  notClustered: [10074],
  /** Too few servers, or no tier of the account, for that many replicas. */
  noReplicas: [10005, 10074, 10120],
}
const isError = (error: unknown, kind: keyof typeof ERRORS): boolean =>
  error instanceof JetStreamApiError && ERRORS[kind].includes(error.code)

export const CURES = {
  noRoom:
    'Give JetStream or the account more storage, or lower `maxMegabytes` of `events`, `requests` and `replies` in the row `streams`',
  noJetStream:
    "Enable JetStream for the server and the account. Behind a leaf node, set DROVER_NATS_DOMAIN to the hub's JetStream domain",
}

/** What an operator can do about an error of JetStream's API. */
export function cureFor(error: unknown): string | undefined {
  if (isError(error, 'noRoom')) return CURES.noRoom
  if (isError(error, 'noReplicas')) return 'Check `replicas` in the row `streams`'
  if (error instanceof Error && error.name === 'JetStreamNotEnabled') return CURES.noJetStream
  return undefined
}

async function addStream(manager: JetStreamManager, stream: Stream): Promise<void> {
  const isInMemory = stream.storage === StorageType.Memory
  // A cluster checks its memory only for a stream with a size. Without any memory, it would accept
  // an unlimited stream, and turn JetStream off at the second message.
  const needsSize = isInMemory && stream.max_bytes === -1
  try {
    await manager.streams.add(
      needsSize ? { ...stream, max_bytes: DEFAULT_MEGABYTES.work * MB } : stream,
    )
  } catch (error) {
    // Another replica was quicker.
    if (isError(error, 'nameInUse')) return
    if (!isInMemory || !isError(error, 'noMemory')) throw error
    return addStream(manager, { ...stream, storage: StorageType.File })
  }
  if (needsSize) await manager.streams.update(stream.name, { max_bytes: -1 })
}

/** Creates the streams that are missing. With `update`, it also sets the limits of the others. */
export async function ensureStreams(
  manager: JetStreamManager,
  config: StreamsConfig,
  { update }: { update: boolean },
): Promise<void> {
  const names = await Array.fromAsync(manager.streams.names())
  const exists = (kind: Kind): boolean => names.includes(STREAMS[kind])
  if (!update && KINDS.every(exists)) return
  const account = await manager.getAccountInfo()
  const limitsOf = (kind: Kind, replicas: number) => ({
    max_age: Math.round(config[kind].maxAgeHours * HOUR_NS),
    max_bytes: sizesOf(config, allowanceOf(account, replicas))[kind],
  })
  const add = (kind: Kind, num_replicas: number): Promise<void> =>
    addStream(manager, {
      name: STREAMS[kind],
      subjects: [`drover.${kind}.>`],
      num_replicas,
      ...SHAPES[kind](),
      ...limitsOf(kind, num_replicas),
    })

  async function ensure(kind: Kind): Promise<unknown> {
    // The connected server may be a leaf node, so only JetStream can say whether it is clustered.
    if (!exists(kind))
      return add(kind, config.replicas ?? 3).catch((error: unknown) =>
        !config.replicas && isError(error, 'notClustered') ? add(kind, 1) : Promise.reject(error),
      )
    if (!update) return
    const { num_replicas } = (await manager.streams.info(STREAMS[kind])).config
    return manager.streams.update(STREAMS[kind], limitsOf(kind, num_replicas))
  }
  await Promise.all(KINDS.map(ensure))
}
