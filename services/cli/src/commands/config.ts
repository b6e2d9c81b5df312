import type { Command } from 'commander'
import { type TreeOptions, withTreeOptions } from '../options.ts'

export function register(program: Command): void {
  withTreeOptions(program.command('config'), 'web')
    .summary('print and check the plugin tree')
    .description(
      'Prints every row with the layer that last set it, and with secrets masked. It exits 1 if a row cannot be loaded.',
    )
    .option('--json', 'print JSON instead of YAML')
    .action(async (options: TreeOptions) => {
      process.exitCode = await (await import('../config.ts')).printConfig(options)
    })
}
