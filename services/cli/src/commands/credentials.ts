import type { Command } from 'commander'
import { remoteCommands, remoteGroup } from './remote-commands.ts'

export function register(program: Command): void {
  const credentials = remoteGroup(
    program,
    'credentials',
    'store the credentials that tools use for a tenant or an end user',
  )
  const command = remoteCommands(credentials, () => import('../remote/credentials.ts'))

  command('set', 'set <name>', 'store the secret that is piped to stdin')
    .option('--oauth', 'stdin has an OAuth grant, as JSON')
    .option('--shared', "let the tenant's credential serve end users who have none")
  command('list', 'list', 'list credentials, without their secrets').option(
    '--owner <owner>',
    "only this end user's, such as user:alice",
  )
  command('remove', 'delete <name>', 'delete a credential')
  command('reencrypt', 'reencrypt', 'encrypt every credential with the newest key')
}
