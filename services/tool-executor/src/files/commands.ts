import type { Command, Confinement, Context, Exit, RunOptions } from '@drover/plugin'

export type RunConfined = (
  command: Command,
  confinement: Confinement,
  options: RunOptions,
) => Promise<Exit & { notes: string[] }>

/**
 * Returns a function that runs a command in the sandbox. Every built-in tool runs programs through
 * it.
 */
export function confinedRunner({
  sandbox,
  subprocess,
}: Pick<Context, 'sandbox' | 'subprocess'>): RunConfined {
  return async (command, confinement, options) => {
    const confined = await sandbox.confine(command, confinement)
    const exit = await subprocess.run(confined.command, options).catch(async (error: unknown) => {
      await confined.release()
      throw error
    })
    return { ...exit, notes: await confined.release() }
  }
}
