import { type Command, InvalidArgumentError, Option } from 'commander'
import type * as Actions from '../remote/actions.ts'

function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text)
  throw new InvalidArgumentError('It must be a whole number.')
}

/** Adds the options that reach a deployment, and an action that is loaded only when it runs. */
export function remoteCommand(command: Command, load: () => Promise<unknown>): Command {
  return command
    .option(
      '--url <url>',
      "the deployment; by default DROVER_URL, or this home's `drover up`. The key is DROVER_API_KEY",
    )
    .option('--user <id>', 'act for this end user, and see only their data')
    .option('--json', 'print JSON')
    .action(async function (this: Command) {
      const [{ remotely }, loaded] = await Promise.all([import('../remote/connect.ts'), load()])
      const action = loaded as (...args: unknown[]) => Promise<void>
      await remotely(this.opts(), (remote) => action(remote, this.opts(), ...this.processedArgs))
    })
}

/** The commands that talk to a running deployment, through the SDK. */
export function register(program: Command): void {
  const command = (name: keyof typeof Actions, usage: string, summary: string): Command =>
    remoteCommand(
      program.command(usage).helpGroup('For a running deployment:').description(summary),
      async () => (await import('../remote/actions.ts'))[name],
    )

  command('list', 'list', 'list sessions, newest first')
    .option('--agent <id>', "only this agent's sessions")
    .option('--owner <owner>', "only this end user's sessions, such as user:alice")
    .addOption(
      new Option('--state <state>', 'only sessions in this state').choices([
        'idle',
        'queued',
        'running',
        'waiting',
      ]),
    )
    .option('--search <text>', 'only sessions with this in their title or id')
    .option('--limit <count>', 'the most sessions to list', wholeNumber, 50)
  command('show', 'show <session>', "print a session's conversation")
  command('tail', 'tail <session>', 'follow a session, until Ctrl-C').option(
    '--after <seq>',
    'start after this event, instead of now',
    wholeNumber,
  )
  command(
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
  command('approve', 'approve [approval]', 'list the pending approvals, or decide one')
    .option('--deny', 'deny it')
    .option('--arguments <json>', 'allow it with these arguments in place of all its own')
    .option('--reason <text>', 'the reason for the decision')
  command(
    'chat',
    'chat [session]',
    'talk to an agent. Ctrl-C stops a turn, and Ctrl-D leaves',
  ).option('--agent <id>', 'the agent of a new session')
}
