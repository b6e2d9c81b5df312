import { z } from 'zod'
import { JsonObject } from './content.ts'

/** Who sent a request, as its credential proves. Nothing in it is chosen by a model. */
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

export const OtherActors = z
  .array(Actor)
  .readonly()
  .describe('Callers besides the one that opened the turn, whose steers or injects it has taken in')

/** Copies the actor's fields, and nothing else, from a caller or an event. */
export function actorOf({ principal, keyId, claims }: Actor): Actor {
  return { principal, keyId, claims }
}
