import { z } from 'zod'
import { JsonObject } from './content.ts'

/** Who sent a request, as proved by its credential. A model cannot influence it. */
export const Actor = z.object({
  principal: z.string().max(512).optional(),
  keyId: z
    .string()
    .max(128)
    .optional()
    .describe('The API key that was used, even if it acted for an end user'),
  claims: JsonObject.optional().describe("The verified claims of the caller's OIDC token"),
})
export type Actor = z.infer<typeof Actor>

/** The other callers who have contributed to a turn. */
export const OtherActors = z
  .array(Actor)
  .readonly()
  .describe(
    'The callers of the steers and injects that this turn has taken, except the one who started it',
  )

/** Copies the actor's fields, and nothing else, from a caller or an event. */
export function actorOf({ principal, keyId, claims }: Actor): Actor {
  return { principal, keyId, claims }
}
