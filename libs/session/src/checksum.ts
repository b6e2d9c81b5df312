import { crc32 } from 'node:zlib'
import type { SessionEvent } from '@drover/contracts/events'

/**
 * Adds events to a log's checksum. A database failover can lose the end of a log, and other events then take the
 * same seqs. They commit at other times, so two logs of the same length differ in this.
 */
export function addToChecksum(checksum: number, events: readonly SessionEvent[]): number {
  for (const { type, time } of events) checksum = crc32(type + time, checksum)
  return checksum
}
