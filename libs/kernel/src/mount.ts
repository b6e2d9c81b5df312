import type { Context, Fiber } from '@deepseek-ai/cordis'
import { DroverError, messageOf } from '@drover/contracts/errors'
import { describeRow, type LoadedRow } from './load.ts'
import type { Row } from './rows.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** The row that mounted this plugin. Needs no `inject`. */
    row: Row
  }
}

/** Resolves once every row is running. Throws if a row fails, or injects a name that is missing. */
export async function mountRows(ctx: Context, rows: readonly LoadedRow[]): Promise<void> {
  const mounted = rows.map(({ row, module, config }): [Row, Fiber] => [
    row,
    ctx.extend({ row }).plugin({
      name: row.id,
      inject: [...(module.inject ?? [])],
      // Discard the return value, which Cordis would treat as an effect. `apply: (ctx) =>
      // list.push(x)` must work.
      apply: async (child: Context) => void (await module.apply(child, config as never)),
    }),
  ])
  // A row starts after the rows that it injects, so each pass may start more. `inertia` is Cordis's
  // public name for a load that is in progress.
  do {
    await Promise.all(
      mounted.map(([row, fiber]) =>
        fiber.await().catch((error: unknown) => {
          throw new DroverError(
            'INVALID_CONFIG',
            `${describeRow(row)}: could not start: ${messageOf(error)}`,
            { cause: error },
          )
        }),
      ),
    )
  } while (mounted.some(([, fiber]) => fiber.inertia))

  const lacking = mounted.flatMap(([row, fiber]) => {
    const missing = Object.keys(fiber.inject).filter((name) => !ctx.get(name))
    return missing.length > 0
      ? [
          `${describeRow(row)}: injects ${missing.join(', ')}, which nothing provides in ${ctx.host.service}`,
        ]
      : []
  })
  if (lacking.length > 0) throw new DroverError('INVALID_CONFIG', lacking.join('\n'))
}
