import { createHash } from 'node:crypto'
import { callKey } from '@drover/contracts/approvals'

/** Hashes text to an id, so that every retry of a request computes the same id. */
export function derivedId(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32)
}

/** The id of the child session that a tool call starts. A call has at most one child. */
export function childId(parent: { uid: string }, callId: string): string {
  return derivedId(`subagent ${callKey(parent, callId)}`)
}
