import { type Context, when } from '@drover/plugin'
import { schemaOf } from './schema.ts'

/** Skips every listener on `agent/output` unless one of the turn's runs has an `outputSchema`. */
export function apply(ctx: Context): void {
  ctx.on(
    'agent/output',
    when(
      ({ turn }) => !schemaOf(turn),
      () => 'skip',
    ),
    { prepend: true },
  )
}
