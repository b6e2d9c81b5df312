import { z } from 'zod'
import { USER_ID, USER_ID_RULE } from './user-id.ts'

/** The header with which an API key acts for one of its end users. */
export const USER_HEADER = 'Drover-User'

export const UserId = z.string().regex(USER_ID, USER_ID_RULE)

/** The end user that a session belongs to. Each kind of credential has its own prefix, so two kinds cannot collide. */
export const Owner = z
  .string()
  .max(1024)
  .regex(/^[a-z]+:[^\p{Cc}\p{Cs}]+$/u, 'must be an owner, such as "user:alice"')

export function userOwner(id: string): string {
  return `user:${id}`
}

/** An issuer has no fragment, so the first `#` ends it. */
export function tokenOwner(issuer: string, subject: string): string {
  return `token:${issuer}#${subject}`
}

/** An owner as a query names it. A bare id stands for `user:ID`. */
export const OwnerFilter = z
  .string()
  .transform((text) => (text.includes(':') ? text : userOwner(text)))
  .pipe(Owner)
  .describe("Only this end user's, such as `user:alice`")

/** What a caller may reach inside its tenant. With none of these set, that is everything. */
export const Access = z.object({
  /** The end user that is calling. It owns what it creates, and sees nothing else. */
  owner: Owner.optional(),
  /** Lets an end user see the whole tenant. */
  allSessions: z.boolean().optional(),
  /** The only agents that it may use. */
  agents: z.array(z.string()).readonly().optional(),
})
export type Access = z.infer<typeof Access>

/** The owner whose data is all that the caller sees, or undefined if it sees its whole tenant. */
export function restrictionOf(caller: Access | undefined): string | undefined {
  return caller?.allSessions ? undefined : caller?.owner
}

export function canSee(caller: Access | undefined, session: { owner?: string }): boolean {
  const owner = restrictionOf(caller)
  return owner === undefined || owner === session.owner
}
