import type { Context } from '@deepseek-ai/cordis'
import type { Command, Confinement, Exit, RunOptions } from '@drover/workspace/providers'

export type RunConfined = (
  command: Command,
  confinement: Confinement,
  options: RunOptions,
) => Promise<Exit & { notes: string[] }>

/** The one way in which tools run a program. */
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
