import type { Context } from '@deepseek-ai/cordis'
import { adapterOf } from './adapter.ts'
import { locate } from './locate.ts'
import { PRESETS } from './presets.ts'
import type { Preset } from './settings.ts'

export const inject = ['llm', 'store', 'credentials']

/** Every preset is there from the start, so a key that comes later, or for one tenant only, needs no restart. */
export async function apply(ctx: Context): Promise<void> {
  const { env } = ctx.host
  for (const [name, preset] of Object.entries<Preset>(PRESETS)) {
    const provider = { ...locate(preset, env), name }
    const on =
      (preset.credential && (await ctx.credentials.get(preset.credential))) ||
      (name === 'openai' && env.OPENAI_BASE_URL)
    ctx.llm.models.presets.add(
      ctx,
      adapterOf(ctx, on ? provider : { ...provider, defaultModel: undefined }),
    )
  }
}
