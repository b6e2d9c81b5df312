import type { Command } from 'commander'

export interface TreeOptions {
  profile: string
  patch?: string[]
}

/** The options of every command that composes a plugin tree. */
export function withTreeOptions(command: Command, profile: 'web' | 'headless'): Command {
  return command
    .option('--profile <name>', 'the profile to use, from DROVER_HOME/profiles', profile)
    .option(
      '--patch <file>',
      'apply a patch on top of the profile; may be repeated',
      (file, files: string[] = []) => [...files, file],
    )
}
