import type { JsonObject } from '@drover/contracts/content'
import { DroverError, messageOf } from '@drover/contracts/errors'
import { type Identity, TokenScope } from '@drover/contracts/http'
import { DEFAULT_TENANT, Id } from '@drover/contracts/ids'
import { GetLegacyIssuer, LEGACY_OWNER_PREFIX } from '@drover/contracts/legacy'
import { tokenOwner } from '@drover/contracts/owners'
import { SignInClient } from '@drover/contracts/sign-in'
import type { Context } from '@drover/plugin'
import type { JWTPayload, JWTVerifyGetKey } from 'jose'
import { LRUCache } from 'lru-cache'
import { z } from 'zod'

/** Anyone who can impersonate this URL can sign in as any user, so it must be https or loopback. */
const TrustedUrl = z
  .url()
  .regex(
    /^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/i,
    'must be https, unless it is on loopback',
  )

const Issuer = z
  .strictObject({
    issuer: TrustedUrl.regex(
      /^[^#]{1,512}$/,
      'must have no fragment, and at most 512 characters',
    ).describe("The tokens' `iss` claim, exactly"),
    audience: z.string().min(1).describe("A value that the tokens' `aud` claim must have"),
    jwksUrl: TrustedUrl.optional().describe(
      "The URL of the signing keys. By default, from the issuer's discovery document",
    ),
    tenant: Id.optional().describe('The tenant of all its tokens'),
    tenantClaim: z
      .string()
      .optional()
      .describe('The claim that names the tenant, instead of `tenant`'),
    scopeClaim: z
      .string()
      .default('scope')
      .describe(
        'The claim with the scopes, as a list or space-separated. `drover:run` grants `run`, and so on',
      ),
    scopes: z.array(TokenScope).default([]).describe('Scopes that all its tokens have'),
    legacySessions: z
      .boolean()
      .default(false)
      .describe(
        'If several issuers serve a tenant, set this on the one whose subjects own the sessions that were stored without an owner',
      ),
    agents: z
      .array(Id)
      .optional()
      .describe("The agents that its tokens may use. By default, all of the tenant's"),
    console: SignInClient.optional().describe('Lets people sign in to the console through it'),
  })
  .refine(
    ({ tenant, tenantClaim }) => !tenant !== !tenantClaim,
    'give either `tenant` or `tenantClaim`',
  )
type Issuer = z.infer<typeof Issuer>

export const Config = z.strictObject({ issuers: z.array(Issuer).default([]) })

const Subject = z.union([z.string().regex(/^[^\p{Cc}\p{Cs}]{1,255}$/u), z.int().transform(String)])

const FETCH_TIMEOUT_MS = 5000
const CLOCK_SKEW_SECONDS = 30

const invalidToken = (why: string): DroverError =>
  new DroverError('UNAUTHORIZED', `the token is not valid: ${why}`)

/** Keycloak's `organization` is a list of names, or an object with a key for each. */
function namesIn(claim: unknown): unknown[] {
  const names = [claim]
    .flat()
    .flatMap((item) => (item instanceof Object ? Object.keys(item) : item))
  return [...new Set(names)]
}

function tenantOf({ tenant, tenantClaim = '' }: Issuer, claims: JWTPayload): string {
  const names = namesIn(claims[tenantClaim])
  if (names.length > 1)
    throw invalidToken(
      `its "${tenantClaim}" claim names ${names.length} tenants, and must name one`,
    )
  const fromClaim = Id.safeParse(names[0]).data
  // An admin of `default` controls the deployment, so only the config can assign that tenant.
  const resolved = tenant ?? (fromClaim === DEFAULT_TENANT ? undefined : fromClaim)
  if (!resolved)
    throw invalidToken(
      `its "${tenantClaim}" claim must be the id of a tenant other than "${DEFAULT_TENANT}"`,
    )
  return resolved
}

function scopesOf({ scopeClaim, scopes }: Issuer, claims: JWTPayload): TokenScope[] {
  const granted = [claims[scopeClaim]]
    .flat()
    .flatMap((words) => (typeof words === 'string' ? words.split(' ') : []))
  return TokenScope.options.filter(
    (scope) => scopes.includes(scope) || granted.includes(`drover:${scope}`),
  )
}

/**
 * The issuer whose subjects own a tenant's sessions from before sessions had owners. Undefined if
 * the config allows more than one.
 */
function legacyIssuerIn(issuers: readonly Issuer[], tenant: string): string | undefined {
  const serving = issuers.filter((row) =>
    row.tenant ? row.tenant === tenant : tenant !== DEFAULT_TENANT,
  )
  const chosen = serving.filter((row) => row.legacySessions)
  const urls = new Set((chosen.length > 0 ? chosen : serving).map((row) => row.issuer))
  return urls.size === 1 ? [...urls][0] : undefined
}

async function discover({ issuer }: Issuer): Promise<string> {
  const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`
  const response = await fetch(url, { signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) })
  if (!response.ok) throw new Error(`${url} answered ${response.status}`)
  return z.object({ jwks_uri: TrustedUrl }).parse(await response.json()).jwks_uri
}

export const inject = ['store']

/** Accepts the JWTs of OpenID Connect providers. */
export async function apply(ctx: Context, { issuers }: z.infer<typeof Config>): Promise<void> {
  if (issuers.length === 0) return
  const { store, log } = ctx
  const { createRemoteJWKSet, decodeJwt, errors, jwtVerify } = await import('jose')
  ctx.inject(['console'], (ctx) => {
    for (const { issuer, console } of issuers)
      if (console) ctx.console.signIn({ issuer, ...console })
  })
  const keySets = new Map<Issuer, JWTVerifyGetKey>()

  /** The legacy issuer of each tenant. It changes only with the config, so it never expires. */
  const legacyIssuers = new LRUCache<string, string | false>({
    max: 100_000,
    ignoreFetchAbort: true,
    async fetchMethod(tenant) {
      return (
        (await store.ask(undefined, GetLegacyIssuer, {
          tenant,
          candidate: legacyIssuerIn(issuers, tenant),
        })) ?? false
      )
    },
  })

  async function identityOf(row: Issuer, claims: JWTPayload): Promise<Identity> {
    const tenant = tenantOf(row, claims)
    const subject = Subject.safeParse(claims.sub).data
    if (!subject)
      throw invalidToken('its "sub" claim must be 1 to 255 characters, with no control character')
    const isLegacy = (await legacyIssuers.fetch(tenant)) === row.issuer
    return {
      tenant,
      principal: `oidc:${subject}`,
      owner: isLegacy ? LEGACY_OWNER_PREFIX + subject : tokenOwner(row.issuer, subject),
      scopes: scopesOf(row, claims),
      claims: claims as JsonObject,
      agents: row.agents,
    }
  }

  const keysOf =
    (issuer: Issuer): JWTVerifyGetKey =>
    async (header, token) => {
      try {
        const keys =
          keySets.get(issuer) ??
          createRemoteJWKSet(new URL(issuer.jwksUrl ?? (await discover(issuer))), {
            timeoutDuration: FETCH_TIMEOUT_MS,
          })
        keySets.set(issuer, keys)
        return await keys(header, token)
      } catch (error) {
        const tokenFaults = [
          errors.JWKSNoMatchingKey,
          errors.JWKSMultipleMatchingKeys,
          errors.JOSENotSupported,
        ]
        if (tokenFaults.some((fault) => error instanceof fault)) throw error
        log.warn({ issuer: issuer.issuer }, `cannot fetch the issuer's keys: ${messageOf(error)}`)
        throw new DroverError('UNAVAILABLE', "the identity provider's keys cannot be fetched")
      }
    }

  ctx.on('api/authenticate', async (token, next) => {
    const unverified = await Promise.try(() => decodeJwt(token)).catch(() => undefined)
    const candidates = issuers.filter(({ issuer }) => issuer === unverified?.iss)
    const issuer =
      candidates.find(({ audience }) => [unverified?.aud].flat().includes(audience)) ??
      candidates[0]
    if (!issuer) return next()
    const { payload } = await jwtVerify(token, keysOf(issuer), {
      issuer: issuer.issuer,
      audience: issuer.audience,
      requiredClaims: ['sub', 'exp'],
      clockTolerance: CLOCK_SKEW_SECONDS,
    }).catch((error: unknown) =>
      Promise.reject(error instanceof DroverError ? error : invalidToken(messageOf(error))),
    )
    return identityOf(issuer, payload)
  })
}
