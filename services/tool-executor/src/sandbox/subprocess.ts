import { once } from 'node:events'
import { constants } from 'node:os'
import type { Command, Context, Exit, RunOptions, Subprocess } from '@drover/plugin'
import { z } from 'zod'
import { Launcher } from './launcher.ts'
import { processTree, signalAll, usageOf, workerMegabytes } from './process-tree.ts'

const MB = 2 ** 20
/** The time between SIGTERM and SIGKILL. */
const GRACE_MS = 1000
/** How long to wait, after a command exits, for a leftover process to close the output pipe. */
const DRAIN_MS = 250
const WATCH_MS = 100

export const Config = z.strictObject({
  memoryMegabytes: z
    .int()
    .positive()
    .optional()
    .describe(
      "The memory limit for all of one command's processes. Defaults to half of the worker's memory, up to 8 GB",
    ),
  processes: z
    .int()
    .positive()
    .default(512)
    .describe('How many processes one command may have at once'),
})

/** Runs commands on this machine, within limits on memory, processes and threads. */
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
      // On a busy worker the timer may fire before the pipe is read, so allow one more poll first.
      const drainTimer = setTimeout(
        () => setImmediate(() => outputs.map((output) => output.destroy())),
        DRAIN_MS,
      )
      await drained
      clearTimeout(drainTimer)
    }
  }

  close(): Promise<void> {
    return this.#launcher.close()
  }

  /**
   * The limit that the command exceeds, if any. The kernel's limits apply to each process alone, or
   * need a cgroup, which a worker seldom has.
   */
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
