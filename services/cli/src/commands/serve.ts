import type { Command } from 'commander'
import { type TreeOptions, withTreeOptions } from '../options.ts'

export function register(program: Command): void {
  withTreeOptions(program.command('serve'), 'web')
    .summary('run services against the servers in the environment')
    .description(
      'Runs the named services in this process. SIGHUP reloads the plugin tree; SIGTERM drains and exits.',
    )
    .argument('<service...>', 'session-store, agent-loop, llm-gateway, tool-executor or api')
    .addHelpText(
      'after',
      `
Environment:
  DROVER_NATS_URL       needed by every service
  DROVER_DATABASE_URL   needed by session-store
  DROVER_REDIS_URL      shared limits, for llm-gateway and api
  DROVER_WORKSPACES     a folder that tool-executor and api share
  DROVER_DRAIN_SECONDS  how long a drain may take (default: 25)`,
    )
    .action(async (services: string[], options: TreeOptions) =>
      (await import('../serve.ts')).serve(services, options),
    )
}
