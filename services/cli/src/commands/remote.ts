import { type Command, Option } from 'commander'
import { dollars, wholeNumber } from './numbers.ts'
import { remoteCommands } from './remote-commands.ts'
import { withSessionFilters } from './session-filters.ts'

/** The commands for a running deployment that are in no group. */
export function register(program: Command): void {
  const command = remoteCommands(program, () => import('../remote/actions.ts'))
  const conversation = remoteCommands(program, () => import('../remote/conversation.ts'))
  const chat = remoteCommands(program, () => import('../remote/chat.ts'))
  const usage = remoteCommands(program, () => import('../remote/usage.ts'))
  const caps = remoteCommands(program, () => import('../remote/caps.ts'))

  withSessionFilters(command('list', 'list', 'list sessions, newest first'))
    .option('--agent <id>', "only this agent's sessions")
    .option('--limit <count>', 'the most sessions to list', wholeNumber, 50)
  conversation('show', 'show <session>', "print a session's conversation")
  conversation('tail', 'tail <session>', 'follow a session, until Ctrl-C').option(
    '--after <seq>',
    'start after this event, instead of now',
    wholeNumber,
  )
  conversation(
    'send',
    'send <session> [message...]',
    'send a message, from stdin if none is given, and print the answer. Creates the session if needed',
  )
    .option('--agent <id>', 'the agent of a new session')
    .addOption(
      new Option(
        '--mode <mode>',
        'steer and inject reach the model at the next step, and return at once',
      )
        .choices(['followup', 'steer', 'inject'])
        .default('followup'),
    )
    .option('--no-wait', 'return once the message is accepted')
  command('rename', 'rename <session> <title...>', 'give a session a title')
  command('cancel', 'cancel <session>', 'cancel the turn, and the input queued so far')
  command(
    'fork',
    'fork <session>',
    "copy a session and its workspace, and print the copy's id",
  ).option('--at <seq>', 'copy the log up to this seq, which must lie between turns', wholeNumber)
  command('exportSession', 'export <session>', 'print a session as JSON Lines')
  command(
    'eraseUser',
    'erase-user <owner>',
    'erase everything that an end user owns, such as user:alice',
  )
  usage('usage', 'usage', 'report turns, failures, steps, latency and cost')
    .option(
      '--by <groups>',
      'comma-separated: tenant, owner, day, agent, version, model',
      'day,agent',
    )
    .option('--from <day>', 'the first day, in UTC (default: 29 days before the last)')
    .option('--to <day>', 'the last day (default: today)')
    .option('--agent <id>', "only this agent's usage")
    .option('--owner <owner>', "only this end user's usage, such as user:alice")
    .option('--tenant <id>', 'for the operator: another tenant, or * for all')
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
  const otherTenant = ['--tenant <id>', 'for the operator: another tenant'] as const
  caps('caps', 'caps', 'list the spending caps, and what has been spent').option(...otherTenant)
  caps('cap', 'cap <id>', 'set or delete a spending cap')
    .addOption(new Option('--per <period>', 'in UTC').choices(['day', 'month']).default('month'))
    .option('--cost <dollars>', 'the most US dollars in each period', dollars)
    .option('--tokens <count>', 'the most tokens in each period', wholeNumber)
    .option('--agent <id>', "cap only this agent's turns")
    .option('--owner <owner>', "cap only this end user's turns, such as user:alice")
    .option(...otherTenant)
    .addOption(new Option('--delete', 'delete it').conflicts(['cost', 'tokens', 'agent', 'owner']))
  command('approve', 'approve [approval]', 'list the pending approvals, or decide one')
    .option('--deny', 'deny it')
    .option('--arguments <json>', 'allow it with these arguments in place of all its own')
    .option('--reason <text>', 'the reason for the decision')
  chat('chat', 'chat [session]', 'talk to an agent. Ctrl-C stops a turn, and Ctrl-D leaves').option(
    '--agent <id>',
    'the agent of a new session',
  )
}
