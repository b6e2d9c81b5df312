import { isIP } from 'node:net'
import { messageOf } from '@drover/contracts/errors'
import { REDIS_PREFIX } from '@drover/plugin'
import { Redis } from 'ioredis'

/** A node of a cluster. What it leaves out stays as it is. */
interface Node {
  host?: string
  port?: number
}

/** The node that a cluster's error sends its client to. */
export function movedTo(error: unknown): Node | undefined {
  const [, host, port] = /^MOVED \d+ (.*):(\d+)$/.exec(messageOf(error)) ?? []
  return port ? { host, port: Number(port) } : undefined
}

/** Makes the client's next connection go to this node. */
export function pointAt({ options }: Redis, { host, port }: Node = {}): void {
  // A cluster announces its nodes' addresses, but their certificates have the name in the URL.
  if (options.tls && options.host && !isIP(options.host))
    options.tls = Object.assign({ servername: options.host }, options.tls)
  options.host = host || options.host
  options.port = port ?? options.port
}

/**
 * A client that always reconnects, and whose commands fail at once while it is not connected.
 *
 * On a cluster it follows the slot of `REDIS_PREFIX` from node to node. ioredis's `Cluster` would
 * spread no load, because one reservation of the model limits spans providers and tenants. It would
 * also have to be chosen before the server has answered.
 */
export function connectRedis(url: string): Redis {
  const client: Redis = new Redis(url, {
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    commandTimeout: 1000,
    connectTimeout: 3000,
    socketTimeout: 3000,
    enableAutoPipelining: true,
    retryStrategy() {
      const wasMoved = moved !== undefined
      pointAt(client, moved ?? known[tries++ % known.length])
      moved = undefined
      return wasMoved ? 0 : 200
    },
    reconnectOnError(error) {
      // The key may have been one that lacks the prefix, so the error's own address is not used.
      if (movedTo(error)) void findSlot()
      return false
    },
  })
  const given: Node = { host: client.options.host, port: client.options.port }
  /** The nodes to try in turn after a lost connection. */
  let known = [given]
  let tries = 0
  let moved: Node | undefined
  let isFinding = false

  async function findSlot(): Promise<void> {
    if (isFinding) return
    isFinding = true
    const owner = await client.exists(REDIS_PREFIX).then(() => undefined, movedTo)
    isFinding = false
    if (!owner || client.status !== 'ready') return
    moved = owner
    client.disconnect(true)
  }

  async function learnNodes(): Promise<void> {
    if (!(await client.info('cluster')).includes('cluster_enabled:1')) return
    const nodes = (await client.cluster('SLOTS')).flatMap(([, , ...holders]) => holders)
    known = [given, ...nodes.map(([host, port]) => ({ host: host || given.host, port }))]
  }

  client.on('ready', () => {
    void findSlot()
    // Without the list, the address in the URL is still tried.
    learnNodes().catch(() => {})
  })
  return client
}
