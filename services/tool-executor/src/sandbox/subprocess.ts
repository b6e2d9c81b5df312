import { once } from 'node:events'
import { constants } from 'node:os'
import type { Context } from '@deepseek-ai/cordis'
import type { Command, Exit, RunOptions, Subprocess } from '@drover/workspace/providers'
import { z } from 'zod'
import { Launcher } from './launcher.ts'
import { processTree, signalAll, usageOf, workerMegabytes } from './process-tree.ts'

const MB = 2 ** 20
/** Between asking a command to stop and killing it. */
const GRACE_MS = 1000
/** After an exit, how long to wait for a stray process to let go of the output. */
const DRAIN_MS = 250
const WATCH_MS = 100

export const Config = z.strictObject({
  memoryMegabytes: z
    .int()
    .positive()
    .optional()
    .describe(
      "For all of one command's processes. By default, half of the worker's memory, up to 8 GB",
    ),
  processes: z.int().positive().default(512).describe('That one command may have at once'),
})

export class LocalSubprocess implements Subprocess {
  readonly #launcher = new Launcher()
  readonly #megabytes: number
  readonly #processes: number

  constructor({ memoryMegabytes, processes }: z.infer<typeof Config>) {
    this.#megabytes = memoryMegabytes ?? Math.min(Math.floor(workerMegabytes() / 2), 8192)
    this.#processes = processes
  }

  async run(command: Command, { signal, onOutput }: RunOptions): Promise<Exit> {
    signal.throwIfAborted()
    const { child, outputs } = await this.#launcher.launch(command)
    const drained = Promise.allSettled(
      outputs.map((output) => once(output.on('data', onOutput), 'close')),
    )
    const { pid } = child
    const tree = (): number[] =>
      pid && child.exitCode === null && !child.signalCode ? processTree(pid, this.#processes) : []
    const kill = (): void => signalAll(pid ? [-pid, ...tree()] : [], 'SIGKILL')

    let exceeded: string | undefined
    let deadline: NodeJS.Timeout | undefined
    const watch = setInterval(() => {
      exceeded ??= this.#excess(tree(), command)
      if (exceeded) kill()
    }, WATCH_MS)
    const stop = (): void => {
      signalAll(tree().slice(command.supervises ? 1 : 0), 'SIGTERM')
      deadline = setTimeout(kill, GRACE_MS)
    }
    if (signal.aborted) stop()
    signal.addEventListener('abort', stop)
    try {
      const [code, killedBy] = (await once(child, 'exit')) as [number | null, NodeJS.Signals]
      return { code: code ?? 128 + constants.signals[killedBy], exceeded }
    } finally {
      signal.removeEventListener('abort', stop)
      clearInterval(watch)
      clearTimeout(deadline)
      kill()
      // The timer may be due before a busy process has polled the pipe, so one more poll comes first.
      const impatience = setTimeout(
        () => setImmediate(() => outputs.map((output) => output.destroy())),
        DRAIN_MS,
      )
      await drained
      clearTimeout(impatience)
    }
  }

  close(): Promise<void> {
    return this.#launcher.close()
  }

  /** Limits of the kernel's own count each process alone, or need a cgroup that a worker seldom has. */
  #excess(
    pids: readonly number[],
    { maxThreads = Number.POSITIVE_INFINITY }: Command,
  ): string | undefined {
    if (pids.length > this.#processes) return `had more than ${this.#processes} processes`
    const { bytes, threads } = usageOf(pids)
    if (threads > maxThreads) return `had more than ${maxThreads} threads`
    return bytes > this.#megabytes * MB
      ? `used more than ${this.#megabytes} MB of memory`
      : undefined
  }
}

export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  const subprocess = new LocalSubprocess(config)
  ctx.effect(() => () => subprocess.close())
  ctx.provide('subprocess', subprocess)
}
