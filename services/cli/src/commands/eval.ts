import { type Command, Option } from 'commander'
import { FAIL_ON } from '../eval/results.ts'
import { withTreeOptions } from '../options.ts'
import { countUpTo, dollars } from './numbers.ts'
import { withSessionFilters } from './session-filters.ts'

/** 1 means that a turn failed, so a command that cannot start must not exit with it. */
const INCOMPLETE = 2

export function register(program: Command): void {
  const command = program
    .command('eval')
    .summary('try an agent on recorded sessions, with no side effect')
    .description(
      'Reruns recorded sessions with another prompt or model, checks each turn, and reports old and new side by side. ' +
        'It exits 1 if a turn fails, and 2 if something could not be run. If it is stopped, the same command resumes it.',
    )
    .argument('[export...]', 'exported sessions, or folders of them')
    .exitOverride(({ exitCode }) => process.exit(exitCode && INCOMPLETE))
    .option('--agent <id>', "the agent to try, such as support@3 (default: each session's own)")
    .option('--checks <file>', 'a YAML file of checks')
    .option('--repeat <count>', 'rerun each session this often, to show noise', countUpTo(100), 1)
    .option('--max-cost <dollars>', 'stop once this much has been spent', dollars)
    .option('--concurrency <count>', 'the most sessions at once', countUpTo(256), 8)
    .addOption(
      new Option('--fail-on <level>', 'what fails a turn; each includes those before it')
        .choices(FAIL_ON)
        .default('diverged'),
    )
    .option('--restart', 'start again, instead of resuming')
    .option('--json', 'print the report as JSON')
    .option('--junit <file>', 'also write the report as JUnit XML')
    .optionsGroup('Which sessions (default: those of --agent):')
    .option('--session <id>', 'this session; may be repeated', (id, ids: string[] = []) => [
      ...ids,
      id,
    ])
    .option('--recorded-by <agent>', "only this agent's sessions")
  withSessionFilters(command)
    .option(
      '--limit <count>',
      'the most sessions from a query, newest first',
      countUpTo(100_000),
      50,
    )
    .optionsGroup('Where it runs (with --patch or --profile, in this process):')
    .addOption(
      new Option(
        '--url <url>',
        "the deployment; by default DROVER_URL, or this home's `drover up`. The key is DROVER_API_KEY",
      ).conflicts(['patch', 'profile']),
    )
  withTreeOptions(command, 'web')
    .addHelpText(
      'after',
      `
Examples:
  drover eval --agent support@3 --checks checks.yml --max-cost 2
  drover eval recordings/ --patch new-prompt.patch.yml --junit eval.xml`,
    )
    .action(async (paths: string[], options) => {
      const { runEval } = await import('../eval/eval.ts')
      const isLocal = 'patch' in options || command.getOptionValueSource('profile') === 'cli'
      // The exit code stays if this throws.
      process.exitCode = INCOMPLETE
      process.exitCode = await runEval(paths, { ...options, isLocal })
    })
}
