/**
 * A user's directory or a provider's files may be impossible to snapshot. History then holds the
 * reason in place of the snapshot's id, so that a fork or a diff can report it.
 */
import { DroverError } from '@drover/contracts/errors'

const PREFIX = 'unrecorded: '

/** The id that stands for a snapshot that could not be taken. */
export function unrecorded(reason: string): string {
  return PREFIX + reason.slice(0, 1000)
}

/** Why there is no snapshot, if the id came from `unrecorded`. */
export function whyUnrecorded(id: string | null | undefined): string | undefined {
  return id?.startsWith(PREFIX) ? id.slice(PREFIX.length) : undefined
}

/** Returns the id, or throws CONFLICT with the reason if it came from `unrecorded`. */
export function requireRecorded(id: string | null): string | null {
  const reason = whyUnrecorded(id)
  if (reason === undefined) return id
  throw new DroverError(
    'CONFLICT',
    `there is no snapshot of the workspace at that point: ${reason}`,
  )
}
