/** Keeps processes of different formats apart while they share a bus, as they do during a rolling upgrade. */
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

/** The body of a message on a work queue. */
export function encodeWork(work: unknown): string {
  return JSON.stringify(work)
}

export function decodeWork<Work>(body: string): Work {
  return JSON.parse(body)
}
