import type { Environment } from '@drover/kernel/load'
import type { Tree } from '@drover/kernel/rows'
import { hasProvider } from '@drover/llm-gateway/providers/configured'
import { locate } from '@drover/llm-gateway/providers/locate'
import { openDispatcher } from '@drover/llm-gateway/providers/network'
import { PRESETS } from '@drover/llm-gateway/providers/presets'
import type { Preset } from '@drover/llm-gateway/providers/settings'
import { readSecret } from '@drover/runtime/credentials'
import { request } from 'undici'
import { type Check, type Finding, fail, ok, TIMEOUT_MS, warn } from './finding.ts'

/** Tests the provider's URL and key by listing its models, which is free. */
async function listModels(preset: Preset, env: Environment): Promise<Finding> {
  const { baseUrl, baseUrlVariable, credential, keyless, protocol } = locate(preset, env)
  const key = credential && readSecret(env, credential)
  if (!baseUrl) return fail('it has no address', `Set ${baseUrlVariable}.`)
  if (!key && !keyless) return fail('it has no key', `Set ${credential}.`)
  const url = new URL(baseUrl)
  const base = url.pathname.replace(/\/$/, '')
  url.pathname =
    protocol === 'anthropic' ? `${base.replace(/\/v1$/, '')}/v1/models` : `${base}/models`
  const headers =
    protocol === 'anthropic'
      ? { 'x-api-key': key, 'anthropic-version': '2023-06-01' }
      : { authorization: key && `Bearer ${key}` }
  const { statusCode, body } = await request(url, {
    headers,
    dispatcher: await openDispatcher(env),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
  await body.dump()
  if (statusCode === 401 || statusCode === 403)
    return fail(`${url.host} refuses the key (${statusCode})`, `Check ${credential}.`)
  if (statusCode !== 200)
    return warn(
      `${url.host} answered ${statusCode} when asked for its models`,
      `If turns fail, check ${baseUrlVariable}.`,
    )
  return ok(`${url.host} answers`)
}

/** One check for each preset that the environment turns on, or that DROVER_MODEL names. */
export function providers(env: Environment, { rows }: Pick<Tree, 'rows'>): Check[] {
  const chosen = env.DROVER_MODEL?.split('/')[0]
  const checks = Object.entries<Preset>(PRESETS).flatMap(([name, preset]): Check | [] => {
    const { credential, baseUrlVariable = '' } = preset
    const on =
      name === chosen || env[baseUrlVariable] || (credential && readSecret(env, credential))
    const replaced = rows.some((row) => row.id === name && !row.disabled)
    if (!on || replaced) return []
    return {
      name,
      fix: `Check ${baseUrlVariable}, and that this machine can reach it.`,
      run: () => listModels(preset, env),
    }
  })
  if (checks.length > 0) return checks
  const finding = hasProvider(env, rows)
    ? ok('configured by rows of the tree, and not tested')
    : warn(
        'none is set up',
        'Set DEEPSEEK_API_KEY, OPENAI_API_KEY or ANTHROPIC_API_KEY. Until then, `up` and `run` use a demo.',
      )
  return [{ name: 'providers', fix: '', run: async () => finding }]
}
