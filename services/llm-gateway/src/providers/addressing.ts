import type { Environment } from '@drover/plugin'
import type { Address } from './clouds/cloud.ts'

type Headers = Record<string, string | undefined>

/** How one maker's API is called. A server that copies the API is called in the same way. */
export interface Addressing {
  /** The name of the maker's own provider. */
  maker: string
  url(baseUrl: string): string
  headers(apiKey: string | undefined): Headers
  /** What else the maker's SDK sends, such as an account's id from the environment. */
  accountHeaders(env: Environment, apiKey: string | undefined): Headers
}

const COMMON = {
  accept: 'application/json',
  'content-type': 'application/json',
  'user-agent': 'drover',
}

const bearer = (apiKey?: string): Headers => ({ authorization: apiKey && `Bearer ${apiKey}` })

/** Reads lines of the form `Name: value`. */
function headersIn(lines = ''): Headers {
  return Object.fromEntries(
    lines.matchAll(/^([^:\n]+):(.*)/gm).map(([, name = '', value]) => [name.trim(), value]),
  )
}

export function openaiAddressing(path: string): Addressing {
  return {
    maker: 'openai',
    url: (baseUrl) => baseUrl + path,
    headers: bearer,
    accountHeaders: (env) => ({
      'openai-organization': env.OPENAI_ORG_ID,
      'openai-project': env.OPENAI_PROJECT_ID,
      ...headersIn(env.OPENAI_CUSTOM_HEADERS),
    }),
  }
}

export function anthropicAddressing(version: string): Addressing {
  return {
    maker: 'anthropic',
    url: (baseUrl) => `${baseUrl.replace(/\/v1$/, '')}/v1/messages`,
    headers: (apiKey) => ({ 'x-api-key': apiKey, 'anthropic-version': version }),
    accountHeaders: (env, apiKey) => ({
      ...bearer(apiKey),
      ...headersIn(env.ANTHROPIC_CUSTOM_HEADERS),
    }),
  }
}

/**
 * The URL and headers of a provider's requests. The makers' SDKs build the same, but each takes a
 * tenth of a second to load. The account's headers go to the maker's own provider alone.
 */
export function addressOf(
  { maker, url, headers, accountHeaders }: Addressing,
  provider: { name: string; baseUrl?: string; key?: string; headers?: Headers },
  env: Environment,
): Address {
  const { origin, pathname, search } = new URL(provider.baseUrl ?? '')
  const layers = [
    COMMON,
    provider.name === maker ? accountHeaders(env, provider.key) : {},
    headers(provider.key),
    provider.headers ?? {},
  ]
  const merged = new Map(
    layers.flatMap((layer: Headers) =>
      Object.entries(layer).map(([name, value]) => [name.toLowerCase(), value?.trim()] as const),
    ),
  )
  return {
    url: url(origin + pathname.replace(/\/$/, '')) + search,
    headers: Object.fromEntries(
      merged.entries().flatMap(([name, value]) => (value ? [[name, value]] : [])),
    ),
  }
}
