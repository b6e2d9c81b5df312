import type { Command } from 'commander'
import type { ReplayOptions } from '../replay.ts'

export function register(program: Command): void {
  program
    .command('replay')
    .summary('refill the event stream from PostgreSQL')
    .description(
      'Publishes the whole log of each matching session to DROVER_EVENTS again, and waits until the stream has it. ' +
        'It asks the session-store at DROVER_NATS_URL or, if that is unset, the one that `drover up` runs.',
    )
    .option('--tenant <id>', "only this tenant's sessions")
    .option(
      '--session <id>',
      'only this session, of the tenant "default" unless --tenant names another',
    )
    .option(
      '--since <time>',
      'only sessions written to since then, such as 2026-01-31 or 2026-01-31T12:00Z',
    )
    .option('--creds <file>', 'a NATS credentials file')
    .action(async (options: ReplayOptions) => (await import('../replay.ts')).replay(options))
}
