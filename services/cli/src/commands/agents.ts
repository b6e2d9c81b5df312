import { type Command, InvalidArgumentError } from 'commander'
import type * as Actions from '../remote/agents.ts'

function percentage(text: string): number {
  const percent = Number(text.replace(/%$/, ''))
  if (text.trim() && percent >= 0 && percent <= 100) return percent
  throw new InvalidArgumentError('It must be a number from 0 to 100.')
}

export function register(program: Command): void {
  const agents = program
    .command('agents')
    .helpGroup('For a running deployment:')
    .description("publish, compare and roll back your tenant's agents")
  const command = (name: keyof typeof Actions, usage: string, summary: string): Command =>
    agents
      .command(usage)
      .description(summary)
      .option(
        '--url <url>',
        "the deployment; by default DROVER_URL, or this home's `drover up`. DROVER_API_KEY needs the scopes read and agents",
      )
      .option('--json', 'print JSON')
      .action(async function (this: Command) {
        const [{ remotely }, actions] = await Promise.all([
          import('../remote/connect.ts'),
          import('../remote/agents.ts'),
        ])
        const action = actions[name] as (...args: unknown[]) => Promise<void>
        await remotely(this.opts(), (remote) => action(remote, this.opts(), ...this.processedArgs))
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
