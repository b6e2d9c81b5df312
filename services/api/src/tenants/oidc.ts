import type { Context } from '@deepseek-ai/cordis'
import { DroverError, messageOf } from '@drover/contracts/errors'
import { type Identity, KeyScope, SCOPES } from '@drover/contracts/http'
import { DEFAULT_TENANT, Id } from '@drover/contracts/ids'
import type { JWTPayload, JWTVerifyGetKey } from 'jose'
import { z } from 'zod'
import type {} from '../http.ts'

/** Whoever can answer for this URL can sign in as anyone. */
const TrustedUrl = z
  .url()
  .regex(/^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/i, 'must be https, unless it is on loopback')

const Issuer = z
  .strictObject({
    issuer: TrustedUrl.describe("Exactly as it stands in the tokens' `iss`"),
    audience: z.string().min(1).describe("What the tokens' `aud` must name"),
    jwksUrl: TrustedUrl.optional().describe("By default, the one in the issuer's discovery document"),
    tenant: Id.optional().describe('The tenant of all its tokens'),
    tenantClaim: z.string().optional().describe('Or the claim that names the tenant'),
    scopeClaim: z.string().default('scope').describe('A list, or words. `drover:run` grants `run`, and so on'),
    scopes: z.array(KeyScope).default([]).describe('Scopes that all its tokens have'),
  })
  .refine(({ tenant, tenantClaim }) => !tenant !== !tenantClaim, 'give either `tenant` or `tenantClaim`')
type Issuer = z.infer<typeof Issuer>

export const Config = z.strictObject({ issuers: z.array(Issuer).default([]) })

const FETCH_MS = 5000
const CLOCK_SKEW_SECONDS = 30

const refusal = (why: string): DroverError => new DroverError('UNAUTHORIZED', `the token is not valid: ${why}`)

function identityOf({ tenant, tenantClaim = '', scopeClaim, scopes }: Issuer, claims: JWTPayload): Identity {
  const claimed = Id.safeParse(claims[tenantClaim]).data
  // An admin of `default` runs the deployment, so only the operator's own config can put a token there.
  const resolved = tenant ?? (claimed === DEFAULT_TENANT ? undefined : claimed)
  if (!resolved) throw refusal(`its "${tenantClaim}" claim must be the id of a tenant other than "${DEFAULT_TENANT}"`)
  const granted = [claims[scopeClaim]].flat().flatMap((words) => (typeof words === 'string' ? words.split(' ') : []))
  return {
    tenant: resolved,
    principal: `oidc:${claims.sub}`,
    scopes: SCOPES.filter((scope) => scopes.includes(scope) || granted.includes(`drover:${scope}`)),
  }
}

async function discover({ issuer }: Issuer): Promise<string> {
  const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`
  const response = await fetch(url, { signal: AbortSignal.timeout(FETCH_MS) })
  if (!response.ok) throw new Error(`${url} answered ${response.status}`)
  return z.object({ jwks_uri: TrustedUrl }).parse(await response.json()).jwks_uri
}

/** Accepts the JWTs of OpenID Connect providers. */
export async function apply(ctx: Context, { issuers }: z.infer<typeof Config>): Promise<void> {
  if (issuers.length === 0) return
  const { log } = ctx
  const { createRemoteJWKSet, decodeJwt, errors, jwtVerify } = await import('jose')
  const keySets = new Map<Issuer, JWTVerifyGetKey>()

  const keysOf =
    (issuer: Issuer): JWTVerifyGetKey =>
    async (header, token) => {
      try {
        const keys =
          keySets.get(issuer) ??
          createRemoteJWKSet(new URL(issuer.jwksUrl ?? (await discover(issuer))), { timeoutDuration: FETCH_MS })
        keySets.set(issuer, keys)
        return await keys(header, token)
      } catch (error) {
        const tokenFaults = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported]
        if (tokenFaults.some((fault) => error instanceof fault)) throw error
        log.warn({ issuer: issuer.issuer }, `cannot fetch the issuer's keys: ${messageOf(error)}`)
        throw new DroverError('UNAVAILABLE', "the identity provider's keys cannot be fetched")
      }
    }

  ctx.on('api/authenticate', async (token, next) => {
    const unverified = await Promise.try(() => decodeJwt(token)).catch(() => undefined)
    const candidates = issuers.filter(({ issuer }) => issuer === unverified?.iss)
    const issuer = candidates.find(({ audience }) => [unverified?.aud].flat().includes(audience)) ?? candidates[0]
    if (!issuer) return next()
    const { payload } = await jwtVerify(token, keysOf(issuer), {
      issuer: issuer.issuer,
      audience: issuer.audience,
      requiredClaims: ['sub', 'exp'],
      clockTolerance: CLOCK_SKEW_SECONDS,
    }).catch((error: unknown) => Promise.reject(error instanceof DroverError ? error : refusal(messageOf(error))))
    return identityOf(issuer, payload)
  })
}
