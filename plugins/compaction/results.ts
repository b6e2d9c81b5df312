import type { ToolSchema } from '@drover/contracts/llm'
import { READ_WHOLE } from '@drover/contracts/spill'
import { type Context, when } from '@drover/plugin'

/** The most that the model is shown of one step's results together. */
const MAX_RESULT_BYTES = 200 * 1024

/** Caps the results of a step, and offers `read_whole` only once something has been cut. */
export function apply(ctx: Context): void {
  ctx.on('agent/call-limits', ({ limits }) => {
    limits.maxResultBytes = MAX_RESULT_BYTES
  })

  // The loop compares requests quickly as long as their tools are the same array.
  const filtered = new WeakMap<readonly ToolSchema[], readonly ToolSchema[]>()
  ctx.on(
    'agent/request',
    when(
      ({ state }) => !state.abridged,
      ({ config }, next) => {
        const tools =
          filtered.get(config.tools) ??
          Object.freeze(config.tools.filter(({ name }) => name !== READ_WHOLE))
        filtered.set(config.tools, tools)
        config.tools = tools
        return next()
      },
    ),
    // It goes first, so that other listeners do not see the tool either.
    { prepend: true },
  )

  // An agent may deny the tool even where the row `spill`, which registers it, is disabled.
  ctx.on('catalog/optional-tools', (names) => void names.push(READ_WHOLE))
}
