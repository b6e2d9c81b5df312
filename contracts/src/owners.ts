import { z } from 'zod'
import { USER_ID, USER_ID_RULE } from './user-id.ts'

/** The header with which an API key acts for one of its end users. */
export const USER_HEADER = 'Drover-User'

/** An end user's id, as sent in the `Drover-User` header. */
export const UserId = z.string().regex(USER_ID, USER_ID_RULE)

/**
 * The end user who owns a session: `user:ID` with an API key, or `token:ISSUER#SUBJECT` with an
 * OIDC token. The prefix keeps the two kinds of id from colliding.
 */
export const Owner = z
  .string()
  .max(1024)
  .regex(/^[a-z]+:[^\p{Cc}\p{Cs}]+$/u, 'must be an owner, such as "user:alice"')

/** The owner for an end user that an API key acts for. */
export function userOwner(id: string): string {
  return `user:${id}`
}

/** The owner for an OIDC token. An issuer's URL has no fragment, so the first `#` marks its end. */
export function tokenOwner(issuer: string, subject: string): string {
  return `token:${issuer}#${subject}`
}

/** An owner in a query string. A bare id means `user:ID`. */
export const OwnerFilter = z
  .string()
  .transform((text) => (text.includes(':') ? text : userOwner(text)))
  .pipe(Owner)
  .describe('Return only what this end user owns, such as `user:alice`')

/** What a caller may access in its tenant. If no field is set, it may access everything. */
export const Access = z.object({
  /** The end user that is calling. It owns what it creates, and sees nothing else. */
  owner: Owner.optional(),
  /** Lets an end user see the whole tenant. */
  allSessions: z.boolean().optional(),
  /** If set, the caller may use only these agents. */
  agents: z.array(z.string()).readonly().optional(),
})
export type Access = z.infer<typeof Access>

/** The owner that the caller is restricted to, or undefined if it can see its whole tenant. */
export function restrictionOf(caller: Access | undefined): string | undefined {
  return caller?.allSessions ? undefined : caller?.owner
}

/** Whether the caller may see something that has this owner. */
export function canSee(caller: Access | undefined, session: { owner?: string }): boolean {
  const owner = restrictionOf(caller)
  return owner === undefined || owner === session.owner
}
