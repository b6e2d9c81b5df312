import { program } from 'commander'
import manifest from '../../../package.json' with { type: 'json' }
import { register as agents } from './commands/agents.ts'
import { register as config } from './commands/config.ts'
import { register as credentials } from './commands/credentials.ts'
import { register as doctor } from './commands/doctor.ts'
import { register as evaluate } from './commands/eval.ts'
import { register as keys } from './commands/keys.ts'
import { register as memories } from './commands/memories.ts'
import { register as remote } from './commands/remote.ts'
import { register as replay } from './commands/replay.ts'
import { register as run } from './commands/run.ts'
import { register as schedules } from './commands/schedules.ts'
import { register as serve } from './commands/serve.ts'
import { register as up } from './commands/up.ts'

program
  .name('drover')
  .description(`${manifest.description}.`)
  .version(manifest.version)
  .showHelpAfterError('(add --help for usage)')
  .addHelpText(
    'after',
    `
Environment:
  DROVER_HOME       profiles, local data and workspaces (default: ~/.drover)
  DROVER_MODEL      the default model, as provider/model
  DEEPSEEK_API_KEY, OPENAI_API_KEY, ANTHROPIC_API_KEY
                    turn providers on; with none, up and run use a scripted demo
  DROVER_HOST, DROVER_PORT
                    where to listen (default: 127.0.0.1, 3080)
  DROVER_API_KEY    the API's key; up generates one if it is unset`,
  )

for (const register of [
  up,
  run,
  serve,
  config,
  remote,
  replay,
  evaluate,
  agents,
  keys,
  credentials,
  memories,
  schedules,
  doctor,
])
  register(program)

try {
  await program.parseAsync()
} catch (error) {
  // A DroverError or a system error is shown as a message. Anything else is a bug, so its stack is
  // shown.
  const isMessage = error instanceof Error && (error.name === 'DroverError' || 'syscall' in error)
  console.error(isMessage ? `drover: ${error.message}` : error)
  process.exitCode ||= 1
}

// A plugin may have left a timer or a socket open, so exit explicitly once the output is flushed.
await Promise.all(
  [process.stdout, process.stderr].map(
    (stream) => new Promise((resolve) => stream.on('error', resolve).write('', resolve)),
  ),
)
process.exit()
