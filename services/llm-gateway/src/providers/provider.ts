import type { Context, Environment } from '@drover/plugin'
import { z } from 'zod'
import { adapterOf } from './adapter.ts'
import { CloudOptions, cloudOptions } from './clouds/options.ts'
import { BaseUrl, locate } from './locate.ts'
import { isPreset, PRESETS, type PresetName } from './presets.ts'
import { type ModelRule, ModelSettings, type Provider } from './settings.ts'

export const inject = ['llm', 'store', 'credentials']

export const Config = ModelSettings.extend({
  preset: z
    .enum(Object.keys(PRESETS) as PresetName[])
    .optional()
    .describe(
      "The provider whose rules apply. Defaults to the one that the row's id names, or else `openai` (`anthropic` for Messages)",
    ),
  baseUrl: BaseUrl.optional(),
  ...CloudOptions.shape,
  credential: z.string().min(1).optional().describe('The name of the secret that holds the key'),
  apiKey: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe('The key itself, which then cannot be rotated or set per tenant'),
  defaultModel: z
    .string()
    .min(1)
    .optional()
    .describe('The default route, when DROVER_MODEL is not set'),
  models: z
    .record(z.string(), ModelSettings)
    .default({})
    .describe('Settings by model name; a trailing * matches any ending'),
})

function ruleOf([pattern, settings]: [string, ModelSettings]): ModelRule {
  const prefix = pattern.endsWith('*')
  return [
    new RegExp(`^${RegExp.escape(prefix ? pattern.slice(0, -1) : pattern)}${prefix ? '' : '$'}`),
    settings,
  ]
}

/** The provider that a row describes: a preset with changed settings, or any other server. */
export function providerOf(
  name: string,
  config: z.infer<typeof Config>,
  env: Environment,
): Provider {
  const { preset: chosen, baseUrl, credential, apiKey, defaultModel, models, ...rest } = config
  const { region, project, identity, ...settings } = rest
  const kind = chosen ?? (isPreset(name) ? name : undefined)
  if (!kind && !baseUrl)
    throw new Error(
      `give a \`baseUrl\`, or a \`preset\`: one of ${Object.keys(PRESETS).join(', ')}`,
    )
  const usual = settings.protocol === 'messages' ? 'anthropic' : 'openai'
  const preset = locate(PRESETS[kind ?? usual], env, baseUrl)
  // These apply only to Messages, which a row may choose for any server.
  const messages = preset.protocol === 'messages' ? [] : PRESETS.anthropic.rules
  // Never send a preset's key to another server that only shares its rules.
  const elsewhere = baseUrl !== undefined && name !== kind
  const named = Object.keys(models).find((model) => !model.endsWith('*'))
  return {
    ...preset,
    ...cloudOptions(preset, env, { region, project, identity }, elsewhere),
    name,
    apiKey,
    credential: credential ?? (elsewhere ? undefined : preset.credential),
    keyless: !credential && (elsewhere || preset.keyless),
    defaultModel: defaultModel ?? (elsewhere ? named : undefined),
    rules: [...preset.rules, ...messages],
    overrides: [[/^/, settings], ...Object.entries(models).map(ruleOf)],
  }
}

/** Registers a provider under its row's id. */
export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  ctx.llm.register(adapterOf(ctx, providerOf(ctx.row.id, config, ctx.host.env)))
}
