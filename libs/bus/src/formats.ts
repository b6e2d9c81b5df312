/** Keeps processes of different formats apart while they share NATS during a rolling upgrade. */
import { FORMAT } from '@drover/contracts/format'
import { GetSession, GiveUpCall, PutBlob, ReadEvents, ReportCall } from '@drover/contracts/store'
import { type Address, formatAt, serviceAt } from '@drover/contracts/subjects'
import { CommitCall, CommitFiles, OpenToRead, OpenToWrite } from '@drover/contracts/workspaces'

/**
 * The methods that a worker needs to finish a running tool call. Refusing them would lose its
 * result.
 */
const FINISHING_METHODS = [
  ReportCall,
  GiveUpCall,
  PutBlob,
  GetSession,
  ReadEvents,
  OpenToRead,
  OpenToWrite,
  CommitCall,
  CommitFiles,
].map(({ name }) => name)

/**
 * Whether an upgrade has excluded `peer`. Its work must then be taken over, even if it still runs.
 */
export function isShutOut(self: Address, peer: Address): boolean {
  return formatAt(peer) < formatAt(self) && serviceAt(peer) !== 'tool-executor'
}

/** Whether `self` answers this method for `caller`. */
export function answers(self: Address, caller: Address, method: string): boolean {
  const age = formatAt(self) - formatAt(caller)
  return age === 0 || (age > 0 && !isShutOut(self, caller) && FINISHING_METHODS.includes(method))
}

/** Encodes a message for a work queue. The envelope stops a process of format 1 from reading it. */
export function encodeWork(work: unknown): string {
  return JSON.stringify({ format: FORMAT, work })
}

/**
 * Throws for work of another format, which is then dropped. Its sender treats that as a lost
 * message.
 */
export function decodeWork<Work>(body: string): Work {
  const { format = 1, work } = JSON.parse(body)
  if (format !== FORMAT)
    throw new Error(
      `it has format ${format}, and this process ${FORMAT}. This is expected during an upgrade`,
    )
  return work
}
