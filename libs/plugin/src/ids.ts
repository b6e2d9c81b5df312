/**
 * Anyone can compute a derived id. So an id that is derived for an end user starts with that
 * user's owner prefix, which no other user may put on a session or a run.
 */
import { hash } from 'node:crypto'
import { DroverError } from '@drover/contracts/errors'
import type { Access } from '@drover/contracts/owners'
import { derivedId as hashId } from '@drover/session/ids'

const OWNER_PREFIX = /^own_[0-9a-f]{16}_/

/**
 * Returns an id of 32 hex digits that depends only on `text`, so that a repeated request names the
 * same thing. If `source`, an id or a scoped key, is reserved for an end user, so is the result.
 *
 * @example
 * const id = derivedId(`report for ${session.id}`, session.id)
 */
export function derivedId(text: string, source = ''): string {
  return (OWNER_PREFIX.exec(source)?.[0] ?? '') + hashId(text)
}

/** The prefix of the ids that are reserved for an end user or, without one, for the tenant. */
export function ownerPrefix(owner = ''): string {
  return `own_${hash('sha256', owner).slice(0, 16)}_`
}

/** Throws CONFLICT if the id of a new session or run is reserved for another owner. */
export function refuseForeignId({ owner }: Access, id: string): void {
  if (owner !== undefined && OWNER_PREFIX.test(id) && !id.startsWith(ownerPrefix(owner)))
    throw new DroverError('CONFLICT', `the id "${id}" is reserved for another owner`)
}

/** The namespace that holds an end user's named workspaces. */
export function workspaceNamespace(owner: string): string {
  return derivedId(`workspaces of ${owner}`)
}
