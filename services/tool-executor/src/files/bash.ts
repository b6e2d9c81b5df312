import { StringDecoder } from 'node:string_decoder'
import {
  type Context,
  defineTool,
  ToolError,
  type ToolInvocation,
  type WorkspaceRef,
} from '@drover/plugin'
import { Output } from '@drover/workspace/output'
import { z } from 'zod'
import { Bubblewrap } from '../sandbox/bubblewrap.ts'
import { LocalSubprocess } from '../sandbox/subprocess.ts'
import { confinedRunner } from './commands.ts'

/** Linux's limit on the length of one argument. */
const MAX_COMMAND_BYTES = 128 * 1024 - 1
/** Only the start of a command's output is shown live. */
const LIVE_BYTES = 4 * 2 ** 20
/** Extra time for the workspace's setup and restore, and for other sessions' commands to end. */
const PREPARATION_MS = 600_000

export const Config = z.strictObject({
  timeoutMs: z
    .int()
    .positive()
    .default(120_000)
    .describe('The timeout of a call that sets no `timeoutMs`'),
  maxTimeoutMs: z
    .int()
    .positive()
    .max(2 ** 30)
    .default(600_000)
    .describe('The longest timeout that a call may set'),
  keepKilobytes: z
    .int()
    .positive()
    .max(2048)
    .default(1024)
    .describe('How much output to keep. Longer output loses its middle'),
  outputMegabytes: z.int().positive().default(256).describe('A command that prints more is killed'),
})

const Input = z.object({
  command: z
    .string()
    .min(1)
    .refine((text) => !text.includes('\0'), 'must not hold a NUL character')
    .refine(
      (text) => Buffer.byteLength(text) <= MAX_COMMAND_BYTES,
      'is over 128 KB. Put it in a file with `write`, and run that',
    ),
  description: z.string().nullish().describe('What the command does, in a few words'),
  timeoutMs: z.number().positive().nullish(),
  workdir: z.string().nullish().describe("Where to run it. By default, the workspace's root"),
  run_in_background: z
    .boolean()
    .nullish()
    .describe(
      'Start it as a job, such as a server or a long build, and return its id at once. It needs no "&", and timeoutMs does not apply. Later commands reach it on localhost',
    ),
})

interface CommandResult {
  text: string
  /** Null for a job. */
  exitCode: number | null
}

function lines(...parts: string[]): string {
  return parts
    .filter(Boolean)
    .reduce(
      (text, part) => (text === '' || text.endsWith('\n') ? text + part : `${text}\n${part}`),
      '',
    )
}

export const inject = ['tools', 'workspaceAccess', 'fs', 'sandbox', 'subprocess']

export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  const { workspaceAccess: access, fs, sandbox, subprocess } = ctx
  const run = confinedRunner(ctx)

  function changesOnlyFiles(call: ToolInvocation): boolean {
    // Nothing is known about what a command can reach through another provider.
    if (!(sandbox instanceof Bubblewrap && subprocess instanceof LocalSubprocess)) return false
    return (
      call.sandbox.mode !== 'none' &&
      call.sandbox.network.length === 0 &&
      !(call.arguments as z.infer<typeof Input>).run_in_background &&
      !sandbox.sharesLoopback({ ...call.sandbox, session: call.session.uid })
    )
  }

  async function execute(
    input: z.infer<typeof Input>,
    call: ToolInvocation,
    workspace: WorkspaceRef,
  ): Promise<CommandResult> {
    const folder = input.workdir ? await fs.stat(workspace, input.workdir) : undefined
    if (folder && folder.type !== 'directory')
      throw new ToolError('INVALID_ARGUMENTS', `${input.workdir} is not a directory.`)
    const command = { argv: ['bash', '-c', '--', input.command], cwd: folder?.path ?? '.', env: {} }
    if (input.run_in_background) {
      const jobs = ctx.get('backgroundJobs')
      if (!jobs) throw new ToolError('DENIED', 'This deployment has no background jobs.')
      const text = await jobs.start(call, workspace, { title: input.command, command })
      return { text, exitCode: null }
    }

    const output = new Output(config.keepKilobytes * 1024)
    const decoder = new StringDecoder()
    const own = new AbortController()
    const signal = AbortSignal.any([call.signal, own.signal])
    const ms = Math.min(input.timeoutMs ?? config.timeoutMs, config.maxTimeoutMs)
    const timer = setTimeout(
      () => own.abort(new ToolError('TIMEOUT', `The command timed out after ${ms} ms.`)),
      ms,
    )
    const onOutput = (chunk: Uint8Array): void => {
      if (output.total < LIVE_BYTES) call.progress(decoder.write(chunk))
      output.add(chunk)
      if (output.total > config.outputMegabytes * 2 ** 20 && !signal.aborted)
        own.abort(
          new ToolError(
            'LIMIT_EXCEEDED',
            `The command was killed: it printed more than ${config.outputMegabytes} MB.`,
          ),
        )
    }
    const { code, exceeded, notes } = await run(
      command,
      { workspace, ...call.sandbox, session: call.session.uid },
      { signal, onOutput },
    ).finally(() => clearTimeout(timer))

    const text = lines(`${output}`, ...notes.map((note) => `[${note}]`))
    if (exceeded)
      throw new ToolError('LIMIT_EXCEEDED', lines(text, `The command was killed: it ${exceeded}.`))
    if (signal.aborted) throw new ToolError(signal.reason.code, lines(text, signal.reason.message))
    return {
      text: lines(text, code === 0 ? '' : `[exit code: ${code}]`) || '(no output)',
      exitCode: code,
    }
  }

  ctx.tools.register(
    defineTool({
      name: 'bash',
      description: `Run a command with bash in the workspace, and get its output and exit code. Each call has a new shell: the directory, variables, processes and /tmp do not carry over, except with run_in_background. There is no terminal and no input. It is stopped after timeoutMs (default ${config.timeoutMs}, at most ${config.maxTimeoutMs}).`,
      input: Input,
      earlierHashes: ['76229e8f'],
      timeoutMs: config.maxTimeoutMs + PREPARATION_MS,
      usesWorkspace: true,
      changesOnlyFiles,
      execute: (input, call): Promise<CommandResult> =>
        access[call.sandbox.mode === 'read-only' ? 'read' : 'change'](call, (workspace) =>
          execute(input, call, workspace),
        ),
      render: ({ text }) => text,
      present: ({ exitCode }, { command }) => ({ kind: 'terminal', command, exitCode }),
    }),
  )
}
