import type { Command } from 'commander'
import { remoteCommands, remoteGroup } from './remote-commands.ts'

export function register(program: Command): void {
  const memories = remoteGroup(program, 'memories', 'read and erase the notes that agents keep')
  const command = remoteCommands(memories, () => import('../remote/memories.ts'))

  command('list', 'list', 'list notes, newest first')
    .option('-q, --query <words>', 'only those that have all of these words')
    .option('--owner <owner>', "only this end user's, such as user:alice")
    .option('--agent <name>', 'only those that this agent last wrote')
    .option('--scope <scope>', 'only those that are kept for a user, an agent or the tenant')
  command('show', 'show <id>', 'print a note')
  command('remove', 'delete <id>', 'erase a note')
}
