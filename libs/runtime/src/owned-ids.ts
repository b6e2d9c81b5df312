import { hash } from 'node:crypto'
import { DroverError } from '@drover/contracts/errors'
import type { Access } from '@drover/contracts/owners'

// An id that is derived for an end user can be worked out by anyone. So it starts with that user's mark, which no other may use.

const MARK = /^own_[0-9a-f]{16}_/

/** Without an owner, the tenant's own mark. */
export function ownerMark(owner = ''): string {
  return `own_${hash('sha256', owner).slice(0, 16)}_`
}

/** The mark that an id or a scoped key starts with, or "". Put it before an id that is derived from that one. */
export function markOf(text: string): string {
  return MARK.exec(text)?.[0] ?? ''
}

/** For a new session's or run's id. */
export function refuseForeignId({ owner }: Access, id: string): void {
  if (owner !== undefined && MARK.test(id) && !id.startsWith(ownerMark(owner)))
    throw new DroverError('CONFLICT', `the id "${id}" is reserved for another owner`)
}
