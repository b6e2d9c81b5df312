/** Declares the commands that talk to a running deployment, through the SDK. */
import type { Command } from 'commander'

const HELP_GROUP = 'For a running deployment:'

interface RemoteOptions {
  /** What the key needs, if the commands manage a tenant. Those cannot act for an end user. */
  needs?: string
}

/** Adds a command whose action is the export `name` of its module. */
type AddCommand<Actions> = (name: keyof Actions, usage: string, summary: string) => Command

/** Adds a command that only holds others, such as `drover keys`. */
export function remoteGroup(program: Command, name: string, summary: string): Command {
  return program.command(name).helpGroup(HELP_GROUP).description(summary)
}

/** Returns a function that adds commands to `parent`. `load` is called only when one of them runs. */
export function remoteCommands<Actions>(
  parent: Command,
  load: () => Promise<Actions>,
  { needs }: RemoteOptions = {},
): AddCommand<Actions> {
  const key = needs ? `DROVER_API_KEY needs ${needs}` : 'The key is DROVER_API_KEY'
  return (name, usage, summary) => {
    const command = parent.command(usage).description(summary)
    if (!parent.parent) command.helpGroup(HELP_GROUP)
    command.option(
      '--url <url>',
      `the deployment; by default DROVER_URL, or this home's \`drover up\`. ${key}`,
    )
    if (!needs) command.option('--user <id>', 'act for this end user, and see only their data')
    return command.option('--json', 'print JSON').action(async () => {
      const [{ remotely }, actions] = await Promise.all([import('../remote/connect.ts'), load()])
      const action = actions[name] as (...args: unknown[]) => Promise<void>
      const options = command.opts()
      await remotely(options, (remote) => action(remote, options, ...command.processedArgs))
    })
  }
}
