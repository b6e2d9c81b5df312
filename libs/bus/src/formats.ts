/** Keeps processes of different formats apart while they share a bus, as they do during a rolling upgrade. */
import { FORMAT } from '@drover/contracts/format'
import { GetSession, PutBlob, ReadEvents, ReportCall } from '@drover/contracts/store'
import { type Address, formatAt, serviceAt } from '@drover/contracts/subjects'

/** What a worker needs to finish a tool call that it has begun. Refusing these would lose a real result. */
const FINISHING_METHODS = [ReportCall, PutBlob, GetSession, ReadEvents].map(({ name }) => name)

/** Whether `peer` has been shut out by an upgrade, so that its work must be taken over although it still runs. */
export function isShutOut(self: Address, peer: Address): boolean {
  return formatAt(peer) < formatAt(self) && serviceAt(peer) !== 'tool-executor'
}

/** Whether `self` answers this method for `caller`. */
export function answers(self: Address, caller: Address, method: string): boolean {
  const age = formatAt(self) - formatAt(caller)
  return age === 0 || (age > 0 && !isShutOut(self, caller) && FINISHING_METHODS.includes(method))
}

/** The body of a message on a work queue. The envelope is what stops a process of format 1 from reading it. */
export function encodeWork(work: unknown): string {
  return JSON.stringify({ format: FORMAT, work })
}

/** Throws for work of another format, which is then dropped. Its sender finds that out, as for any lost message. */
export function decodeWork<Work>(body: string): Work {
  const { format = 1, work } = JSON.parse(body)
  if (format !== FORMAT)
    throw new Error(
      `it has format ${format}, and this process ${FORMAT}. This is expected during an upgrade`,
    )
  return work
}
