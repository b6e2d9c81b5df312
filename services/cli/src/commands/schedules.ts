import type { Command } from 'commander'
import type * as Actions from '../remote/schedules.ts'
import { remoteCommand, wholeNumber } from './remote.ts'

export function register(program: Command): void {
  const schedules = program
    .command('schedules')
    .helpGroup('For a running deployment:')
    .description('start runs by cron, at an interval or once')
  const command = (name: keyof typeof Actions, usage: string, summary: string): Command =>
    remoteCommand(
      schedules.command(usage).description(summary),
      async () => (await import('../remote/schedules.ts'))[name],
    )

  command('set', 'set <id> <message>', 'create or replace a schedule')
    .option('--cron <expression>', 'fire by this expression, such as "0 9 * * mon-fri"')
    .option('--timezone <zone>', 'the zone of --cron, such as Europe/Berlin; by default UTC')
    .option('--every <seconds>', 'fire at this interval', wholeNumber)
    .option('--at <time>', 'fire once, at a time such as 2030-01-31T09:00:00Z')
    .option('--agent <id>', 'the agent of its runs')
    .option('--session <id>', 'run in this session; by default each run has a new one')
    .option('--queue', 'while the last run is unfinished, queue a firing and do not skip it')
  command('list', 'list', 'list schedules, with their next times').option(
    '--owner <owner>',
    "only this end user's, such as user:alice",
  )
  command('runs', 'runs <id>', "list a schedule's firings and skips, newest first").option(
    '--limit <count>',
    'how many',
    wholeNumber,
    20,
  )
  command('pause', 'pause <id>', 'pause a schedule')
  command('resume', 'resume <id>', 'resume a schedule')
  command('remove', 'delete <id>', 'delete a schedule and its history')
}
