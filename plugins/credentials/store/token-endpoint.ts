/** Exchanges a refresh token, as in section 6 of RFC 6749. The endpoint's URL came from a caller. */
import { Secret } from '@drover/contracts/credentials'
import { hasCode } from '@drover/contracts/errors'
import { fetchPublic, type PublicRequest, z } from '@drover/plugin'
import type { Contents } from './table.ts'

export const EXCHANGE_MS = 15_000
const MAX_REPLY_BYTES = 64 * 1024
const MAX_MARGIN_MS = 60_000

type Grant = NonNullable<Contents['grant']>
export type Network = Pick<PublicRequest, 'allow' | 'env'>

/** `error` holds nothing that the endpoint chose freely, since its reply may quote a secret. */
export type Exchange = { renewed: Omit<Contents, 'digest'> } | { error: string; revoked: boolean }

/** Only the access token must be right: the old refresh token may be spent by now. */
const Tokens = z.object({
  access_token: Secret,
  refresh_token: z.string().min(1).optional().catch(undefined),
  expires_in: z.coerce.number().positive().optional().catch(undefined),
})

/** The standard errors that a retry cannot fix, and GitHub's name for the first. */
const Refusal = z.object({
  error: z.enum([
    'invalid_grant',
    'bad_refresh_token',
    'invalid_client',
    'invalid_scope',
    'invalid_target',
    'unauthorized_client',
    'unsupported_grant_type',
  ]),
})

/** A token is replaced a minute before it expires, or halfway through a shorter life. */
export function lifetimeOf(expiresAt: number): Pick<Contents, 'expiresAt' | 'staleAt'> {
  const margin = Math.min(MAX_MARGIN_MS, Math.max(0, expiresAt - Date.now()) / 2)
  return { expiresAt, staleAt: expiresAt - margin }
}

function requestOf(grant: Grant): Pick<PublicRequest, 'headers' | 'body'> {
  const { clientId, clientSecret, clientAuth, refreshToken, scope, resource } = grant
  const login =
    clientSecret &&
    clientAuth === 'basic' &&
    btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`)
  const fields = Object.entries({
    grant_type: 'refresh_token',
    refresh_token: refreshToken,
    scope,
    resource,
    ...(!login && { client_id: clientId, client_secret: clientSecret }),
  }).filter((field): field is [string, string] => field[1] !== undefined)
  return {
    body: String(new URLSearchParams(fields)),
    headers: {
      accept: 'application/json',
      'content-type': 'application/x-www-form-urlencoded',
      ...(login && { authorization: `Basic ${login}` }),
    },
  }
}

/** Returns undefined if the body is too large, or is not JSON. */
async function readJson({ body }: Response): Promise<unknown> {
  let bytes = Buffer.alloc(0)
  for await (const chunk of body ?? []) {
    bytes = Buffer.concat([bytes, chunk])
    if (bytes.length > MAX_REPLY_BYTES) return undefined
  }
  return new Response(bytes).json().catch(() => undefined)
}

async function exchangeOf(response: Response, grant: Grant): Promise<Exchange> {
  const json = await readJson(response)
  const tokens = response.ok && Tokens.safeParse(json).data
  if (!tokens) {
    const refusal = response.status < 500 && Refusal.safeParse(json).data
    const answer = refusal ? refusal.error : `${response.status}, with no usable access token`
    return { error: `the token URL answered ${answer}`, revoked: Boolean(refusal) }
  }
  const { access_token, refresh_token = grant.refreshToken, expires_in } = tokens
  return {
    renewed: {
      secret: access_token,
      grant: { ...grant, refreshToken: refresh_token },
      ...(expires_in && lifetimeOf(Date.now() + expires_in * 1000)),
    },
  }
}

/** Never rejects. It follows no redirect, which would take the secrets to another host. */
export async function exchange(grant: Grant, network: Network): Promise<Exchange> {
  const signal = AbortSignal.timeout(EXCHANGE_MS)
  try {
    return await fetchPublic(
      grant.tokenUrl,
      { ...network, ...requestOf(grant), method: 'POST', redirect: 'manual', signal },
      (response) => exchangeOf(response, grant),
    )
  } catch (error) {
    if (hasCode(error, 'FORBIDDEN'))
      return { error: 'the token URL is not on the public internet', revoked: false }
    const cause = signal.aborted ? 'timeout' : ((error as NodeJS.ErrnoException).code ?? 'no reply')
    return { error: `the token URL could not be reached (${cause})`, revoked: false }
  }
}
