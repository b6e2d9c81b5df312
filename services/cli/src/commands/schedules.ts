import type { Command } from 'commander'
import { wholeNumber } from './numbers.ts'
import { remoteCommands, remoteGroup } from './remote-commands.ts'

export function register(program: Command): void {
  const schedules = remoteGroup(program, 'schedules', 'start runs by cron, at an interval or once')
  const command = remoteCommands(schedules, () => import('../remote/schedules.ts'))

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
