import { z } from 'zod'

/** How the console signs a person in at an OpenID Connect provider. All of it is public. */
export const SignInClient = z.strictObject({
  clientId: z
    .string()
    .min(1)
    .describe("The id of a public client whose redirect URI is the console's `/sign-in`"),
  label: z
    .string()
    .min(1)
    .optional()
    .describe("The provider's name on the button. By default, its host"),
  scope: z.string().default('openid profile offline_access').describe('The scopes to ask for'),
  params: z
    .record(z.string(), z.string())
    .default({})
    .describe('More parameters of the authorization request, such as `audience` or `resource`'),
  origins: z
    .array(z.url({ protocol: /^https?$/ }))
    .default([])
    .describe("Where the provider's token endpoint is, if that is not the issuer's origin"),
})

/** A provider, as `GET /sign-in.json` lists it. */
export type SignInProvider = z.infer<typeof SignInClient> & { issuer: string }
