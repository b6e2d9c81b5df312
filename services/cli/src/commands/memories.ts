import type { Command } from 'commander'
import type * as Actions from '../remote/memories.ts'
import { remoteCommand } from './remote.ts'

export function register(program: Command): void {
  const memories = program
    .command('memories')
    .helpGroup('For a running deployment:')
    .description('read and erase the notes that agents keep')
  const command = (name: keyof typeof Actions, usage: string, summary: string): Command =>
    remoteCommand(
      memories.command(usage).description(summary),
      async () => (await import('../remote/memories.ts'))[name],
    )

  command('list', 'list', 'list notes, newest first')
    .option('-q, --query <words>', 'only those that have all of these words')
    .option('--owner <owner>', "only this end user's, such as user:alice")
    .option('--agent <name>', 'only those that this agent last wrote')
    .option('--scope <scope>', 'only those that are kept for a user, an agent or the tenant')
  command('show', 'show <id>', 'print a note')
  command('remove', 'delete <id>', 'erase a note')
}
