import { parseOrThrow } from '@drover/contracts/errors'
import type { Environment } from '@drover/plugin'
import { z } from 'zod'
import { PRESETS } from './presets.ts'
import type { ModelRule, Preset } from './settings.ts'

export const BaseUrl = z.url({
  protocol: /^https?$/,
  error: 'must be a URL that starts with http:// or https://',
})

/** Resolves a preset's base URL: `given`, or else its environment variable, or else its default. */
export function locate(preset: Preset, env: Environment, given?: string): Preset {
  const read = <Value>(name: string | undefined, schema: z.ZodType<Value>): Value | undefined =>
    name && env[name]?.trim()
      ? parseOrThrow(schema, env[name].trim(), 'INVALID_CONFIG', name)
      : undefined
  const contextWindow = read(preset.windowVariable, z.coerce.number().int().positive())
  const window: ModelRule[] = contextWindow ? [[/^/, { contextWindow }]] : []
  const address = given ?? read(preset.baseUrlVariable, BaseUrl)
  if (!address) return { ...preset, rules: [...preset.rules, ...window] }

  const url = new URL(address)
  const path = url.pathname.replace(/\/+$/, '')
  url.pathname =
    path.replace(/\/(chat\/completions|responses|v1\/messages)$/, '') || (preset.basePath ?? '')
  const isMessages = preset.protocol === 'messages'
  // If the URL belongs to a provider that has a preset, that provider's rules apply.
  const origin = url.origin.replace(/^https:\/\/\w+\.(?=api\.openai\.com$)/, 'https://')
  const host = Object.values<Preset>(PRESETS).find(
    ({ baseUrl, protocol, keyless }) =>
      !keyless &&
      (protocol === 'messages') === isMessages &&
      baseUrl &&
      new URL(baseUrl).origin === origin,
  )
  const { rules, defaultModel, seller } = host ?? preset
  return {
    ...preset,
    // Most servers that copy OpenAI's API have only Chat Completions.
    protocol: isMessages ? 'messages' : host?.protocol,
    baseUrl: url.href,
    keyless: !host,
    defaultModel,
    seller,
    rules: [...rules, ...window, ...protocolIn(path)],
  }
}

/** A pasted URL may show what is spoken there. Azure has no Responses under a deployment's path. */
function protocolIn(path: string): ModelRule[] {
  if (path.endsWith('/responses')) return [[/^/, { protocol: 'responses' }]]
  return path.includes('/openai/deployments/') ? [[/^/, { protocol: 'chat-completions' }]] : []
}
