import { type Command, InvalidArgumentError, Option } from 'commander'

function addPair(text: string, pairs: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf('=')
  if (at > 0) return { ...pairs, [text.slice(0, at)]: text.slice(at + 1) }
  throw new InvalidArgumentError('It must be a key and a value, as in customer=acme.')
}

/** Adds the filters of a list of sessions, other than its agent. */
export function withSessionFilters(command: Command): Command {
  return command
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
    .option('-q, --words <words>', 'only sessions with these words in their title or messages')
    .option('--metadata <key=value>', 'only sessions with this metadata; may be repeated', addPair)
    .option('--reason <reason>', 'only sessions whose last turn ended this way, such as error')
    .option('--from <time>', 'only sessions created on this day in UTC or at this time, or later')
    .option('--to <time>', 'only sessions created on this day in UTC or at this time, or earlier')
}
