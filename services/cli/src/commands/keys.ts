import type { Command } from 'commander'
import { remoteCommands, remoteGroup } from './remote-commands.ts'

export function register(program: Command): void {
  const keys = remoteGroup(program, 'keys', 'create, list and revoke API keys')
  const command = remoteCommands(keys, () => import('../remote/keys.ts'), {
    needs: 'the scope admin',
  })

  command('create', 'create <name>', 'create a key and print it; it is shown only once')
    .option('--tenant <id>', "the key's tenant, which need not exist yet (default: your own)")
    .option('--scopes <list>', 'comma-separated: read, run, approve, agents, admin', 'read,run')
  command('list', 'list', 'list keys').option('--tenant <id>', "only this tenant's keys")
  command('revoke', 'revoke <id>', 'revoke a key; every replica rejects it within seconds')
}
