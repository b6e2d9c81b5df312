import type { Command } from 'commander'
import { type TreeOptions, withTreeOptions } from '../options.ts'

export function register(program: Command): void {
  withTreeOptions(program.command('doctor'), 'web')
    .summary('check the servers, the sandbox and the models')
    .description(
      'Checks what Drover needs on this machine, and says how to fix each problem. Sends one small request with a tool to each configured model. Exits 1 if a check fails.',
    )
    .argument('[service...]', 'check only what these services need')
    .option('--json', 'print JSON')
    .action(async (services: string[], options: TreeOptions & { json?: boolean }) => {
      process.exitCode = await (await import('../doctor/doctor.ts')).doctor(services, options)
    })
}
