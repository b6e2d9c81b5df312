import { messageOf } from '@drover/contracts/errors'
import type { LoadedRow } from '@drover/kernel/load'
import { z } from 'zod'
import { type Check, type Finding, fail, ok, TIMEOUT_MS } from './finding.ts'

interface Issuer {
  issuer: string
  jwksUrl?: string
}

const Discovery = z.object({ issuer: z.string(), jwks_uri: z.url() })
const KeySet = z.object({ keys: z.array(z.object({ use: z.string().optional() })) })

async function read<Shape>(url: string, shape: z.ZodType<Shape>, what: string): Promise<Shape> {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(
    (error: Error) => Promise.reject(new Error(`${url}: ${messageOf(error.cause ?? error)}`)),
  )
  if (!response.ok) throw new Error(`${url} answered ${response.status}`)
  const { data } = shape.safeParse(await response.json().catch(() => undefined))
  if (!data) throw new Error(`${url} is not ${what}`)
  return data
}

async function checkKeys(url: string): Promise<Finding> {
  const { keys } = await read(url, KeySet, 'a set of keys')
  const count = keys.filter(({ use = 'sig' }) => use === 'sig').length
  return count > 0
    ? ok(`publishes ${count} signing ${count === 1 ? 'key' : 'keys'}`)
    : fail(`${url} has no signing key`, 'Have the issuer sign its tokens with RS256 or ES256.')
}

async function checkIssuer({ issuer, jwksUrl }: Issuer): Promise<Finding> {
  if (jwksUrl) return checkKeys(jwksUrl)
  const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`
  const discovery = await read(url, Discovery, 'a discovery document')
  if (discovery.issuer === issuer) return checkKeys(discovery.jwks_uri)
  return fail(
    `it calls itself "${discovery.issuer}", so its tokens would be refused`,
    "Set `issuer` to exactly the tokens' `iss` claim. If the keys are at another address, set `jwksUrl` too.",
  )
}

/** One check for each issuer of the row `oidc`. Only a real token can show its audience and claims. */
export function issuers(rows: readonly LoadedRow[]): Check[] {
  const config = rows.find(({ row }) => row.id === 'oidc')?.config as
    | { issuers: Issuer[] }
    | undefined
  return (config?.issuers ?? []).map((issuer) => ({
    name: issuer.issuer,
    fix: 'Check `issuer` and `jwksUrl` in the row `oidc`, and that `api` can reach them. For a private CA, set NODE_EXTRA_CA_CERTS.',
    run: () => checkIssuer(issuer),
  }))
}
