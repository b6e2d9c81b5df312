import { crc32 } from 'node:zlib'
import type { SessionEvent } from '@drover/contracts/events'

/**
 * Adds events to a log's checksum, which starts at 0. A database failover can lose the end of a log,
 * and other events then get the same seqs. Their times differ, so the checksum tells the two apart.
 */
export function addToChecksum(checksum: number, events: readonly SessionEvent[]): number {
  for (const { type, time } of events) checksum = crc32(type + time, checksum)
  return checksum
}
