import type { RuntimeContext } from '@drover/runtime/context'
import { adapterOf } from './adapter.ts'
import { cloudOptions } from './clouds/options.ts'
import { locate } from './locate.ts'
import { PRESETS } from './presets.ts'
import type { Preset } from './settings.ts'

export const inject = ['llm', 'store', 'credentials']

/**
 * Registers every preset, with or without a key. So a key that is added later, or for one tenant
 * only, needs no restart.
 */
export async function apply(ctx: RuntimeContext): Promise<void> {
  const { env } = ctx.host
  for (const [name, preset] of Object.entries<Preset>(PRESETS)) {
    const provider = { ...locate(preset, env), ...cloudOptions(preset, env), name }
    const isConfigured =
      (preset.credential && (await ctx.credentials.get(preset.credential))) ||
      (name === 'openai' && env.OPENAI_BASE_URL)
    ctx.llm.models.presets.add(
      ctx,
      adapterOf(ctx, isConfigured ? provider : { ...provider, defaultModel: undefined }),
    )
  }
}
