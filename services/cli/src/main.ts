import { DroverError } from '@drover/contracts/errors'
import { SERVICES } from '@drover/contracts/ids'
import { Argument, program } from 'commander'

program
  .name('drover')
  .command('serve')
  .addArgument(new Argument('<service...>').choices(SERVICES))
  .option('--patch <file>', 'apply a patch', (file: string, files: string[]) => [...files, file], [])
  .action(async (services, options) => (await import('./commands/serve.ts')).serve(services, options))

await program.parseAsync().catch((error: unknown) => {
  console.error(error instanceof DroverError ? `drover: ${error.message}` : error)
  process.exit(1)
})
