import type { Command } from 'commander'
import { withTreeOptions } from '../options.ts'
import type { RunOptions } from '../run/run.ts'
import { withServers } from '../servers/lease.ts'

export function register(program: Command): void {
  withTreeOptions(program.command('run'), 'headless')
    .summary('run one turn on the current directory')
    .description(
      'Runs one turn on the current directory. The answer goes to stdout and progress to stderr. ' +
        'It exits 0 only if the turn completed. Ctrl-C cancels the turn.',
    )
    .argument('[task...]', 'what to do; with "-" or nothing, stdin is read')
    .option('--agent <id>', 'the agent to use, instead of "default"')
    .option('--session <id>', 'continue this session, or start one with this id')
    .option('--json', "print the turn's events, one JSON object a line")
    .addHelpText(
      'after',
      `
Examples:
  drover run "make the tests pass"
  git diff | drover run "review this change" -
  drover run --session fix "now add a test for it"`,
    )
    .action(async (words: string[], options: RunOptions) => {
      process.exitCode = await withServers(async (lease) =>
        (await import('../run/run.ts')).run(lease, words, options),
      )
    })
}
