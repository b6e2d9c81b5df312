import type { Command } from 'commander'
import { type TreeOptions, withTreeOptions } from '../options.ts'
import { withServers } from '../servers/lease.ts'

export function register(program: Command): void {
  withTreeOptions(program.command('up'), 'web')
    .summary('start private servers and every service, with the console')
    .description(
      "Starts a private NATS, PostgreSQL and Redis under DROVER_HOME, and every service, and prints the console's URL. " +
        'A changed patch or plugin file is applied live.',
    )
    .action((options: TreeOptions) =>
      withServers(async (lease) => (await import('../up.ts')).up(lease, options)),
    )
}
