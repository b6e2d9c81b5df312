import type { Command } from 'commander'
import { percentage } from './numbers.ts'
import { remoteCommands, remoteGroup } from './remote-commands.ts'

export function register(program: Command): void {
  const agents = remoteGroup(
    program,
    'agents',
    "publish, compare and roll back your tenant's agents",
  )
  const command = remoteCommands(agents, () => import('../remote/agents.ts'), {
    needs: 'the scopes read and agents',
  })

  command('apply', 'apply <file...>', 'publish the agents in YAML or JSON files').option(
    '--traffic <percent>',
    'the share of new sessions for the published version; the rest stay where they are',
    percentage,
  )
  command('list', 'list', 'list the agents that you can use')
  command(
    'diff',
    'diff <file-or-name> [from] [to]',
    'compare a file with the newest version, or two versions (default: the last two)',
  ).option('--exit-code', 'exit with 1 if they differ')
  command(
    'traffic',
    'traffic <name> <shares...>',
    'split sessions between versions, as in 1=90 2=10, or end the split with "newest"',
  )
  command(
    'compare',
    'compare <name>',
    "show each version's turns, failures, steps, latency and cost",
  )
    .option('--from <day>', 'the first day, in UTC (default: a range of 30 days)')
    .option('--to <day>', 'the last day (default: today)')
  command('history', 'history <name>', 'show who changed an agent, and how')
  command(
    'rollback',
    'rollback <name> [version]',
    'give all traffic to a version (default: the older one that last had it all)',
  )
  command('remove', 'delete <name>', 'delete an agent; its sessions keep their history')
}
