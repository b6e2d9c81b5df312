import { writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { filesUnder } from '../fixture/remains.ts'
import type { Stack } from '../fixture/stack.ts'

/**
 * Runs a command in a new session that waits while `fill` writes into the worker's copy, so that the
 * files commit as that command's. Returns the copy's folder, and when the command was let go.
 */
export async function fillWorkspace(
  stack: Stack,
  session: string,
  fill: (root: string) => unknown,
): Promise<{ root: string; filledAt: number }> {
  const pipe = `filling-${session}`
  const command = `mkfifo ${pipe}; read < ${pipe}; rm ${pipe}`
  const call = { command, description: 'wait', timeoutMs: 600_000 }
  const run = await stack.api.start(play(['bash', call]), { session })
  const cache = join(stack.env.DROVER_WORKSPACES as string, '.cache')
  const path = await until('the command to wait', () =>
    filesUnder(cache).find((file) => basename(file) === pipe),
  )
  await fill(dirname(path))
  const filledAt = performance.now()
  writeFileSync(path, '\n')
  await stack.api.outcome(run.id)
  const [{ data }] = await stack.api.events(session, 'tool/result')
  if (data.error) throw new Error(`the files were not stored: ${JSON.stringify(data.error)}`)
  return { root: dirname(path), filledAt }
}
