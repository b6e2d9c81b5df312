import type { Credential, Drover } from '@drover/client'
import type { Person } from '../shell/signed.ts'

const USER = 'user:'

/** The client that can change an owner's credentials, if the person has one. No owner is the tenant. */
export function clientFor(
  { drover, me, can }: Person,
  owner: Credential['owner'],
): Drover | undefined {
  if (owner === me.owner) return can('admin', 'run') ? drover : undefined
  // Only an API key can act for an end user, and only for one that has no token.
  const mayActFor =
    me.owner === undefined && owner?.startsWith(USER) && (can('admin') || can('run'))
  return owner && mayActFor ? drover.asUser(owner.slice(USER.length)) : undefined
}
