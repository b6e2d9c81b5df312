import type { Command } from 'commander'
import type * as Actions from '../remote/keys.ts'

export function register(program: Command): void {
  const keys = program
    .command('keys')
    .helpGroup('For a running deployment:')
    .description('create, list and revoke API keys')
  const command = (name: keyof typeof Actions, operand: string, summary: string): Command =>
    keys
      .command(`${name} ${operand}`.trim())
      .description(summary)
      .option(
        '--url <url>',
        "the deployment; by default DROVER_URL, or this home's `drover up`. DROVER_API_KEY needs the scope admin",
      )
      .option('--json', 'print JSON')
      .action(async function (this: Command) {
        const [{ remotely }, actions] = await Promise.all([
          import('../remote/connect.ts'),
          import('../remote/keys.ts'),
        ])
        await remotely(this.opts(), (remote) =>
          actions[name](remote, this.opts(), this.args[0] ?? ''),
        )
      })

  command('create', '<name>', 'create a key and print it; it is shown only once')
    .option('--tenant <id>', "the key's tenant, which need not exist yet (default: your own)")
    .option('--scopes <list>', 'comma-separated: read, run, approve, agents, admin', 'read,run')
  command('list', '', 'list keys').option('--tenant <id>', "only this tenant's keys")
  command('revoke', '<id>', 'revoke a key; every replica rejects it within seconds')
}
