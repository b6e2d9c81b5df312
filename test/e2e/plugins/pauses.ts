/** Tools and pauses for tests that kill workers. Its files are in the stack's folder. */
import { appendFileSync, existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  type Context,
  defineTool,
  type KeptWorkspace,
  Parking,
  repeatable,
  type ToolInvocation,
  when,
  z,
} from 'drover-harness/plugin'

export const service = 'tool-executor'
export const inject = ['tools', 'workspaceAccess', 'fs']

export function apply(ctx: Context): void {
  const { tools, workspaceAccess, fs, host } = ctx

  /** The first delivery of a call stops for ever at `point`, if the call's session asks for that. */
  async function pause(call: ToolInvocation, point: string): Promise<void> {
    const mark = `paused-${call.idempotencyKey}`
    const points = `${call.metadata.pauses ?? ''}`.split(' ')
    if (!points.includes(`${call.name}:${point}`) || existsSync(mark)) return
    writeFileSync(mark, '')
    appendFileSync(`${call.session.id}.pauses`, `${host.env.DROVER_WORKSPACES}\n`)
    await new Promise(() => {})
  }

  ctx.on(
    'tools/execute',
    repeatable(async (call, next) => {
      appendFileSync(`${call.session.id}.starts`, `${Date.now()}\n`)
      const output = await next()
      await pause(call, 'ran')
      return output
    }),
  )
  tools.postExecute(
    async (outcome, next) => {
      await pause(outcome.call, 'uploaded')
      return next()
    },
    { liveProgress: true },
  )
  ctx.on(
    'tools/execute',
    when(
      ({ agent }) => agent.name === 'audited',
      (_, next) => next(),
    ),
  )

  tools.register(
    defineTool({
      name: 'draft',
      description: 'Writes a file, and waits for a review.',
      input: z.object({}),
      async execute(_, call) {
        await workspaceAccess.change(call, (workspace) =>
          fs.write(workspace, 'draft', Buffer.from('for review')),
        )
        return new Parking('review')
      },
    }),
  )

  let kept: KeptWorkspace | undefined
  tools.register(
    defineTool({
      name: 'keep',
      description: 'Keeps the workspace open.',
      input: z.object({}),
      usesWorkspace: true,
      execute: (_, call) =>
        workspaceAccess.change(call, async () => {
          kept = await workspaceAccess.keep(call, 'kept')
          return kept.workspace.root
        }),
    }),
  )
  tools.register(
    defineTool({
      name: 'let_go',
      description: 'Writes to the kept workspace outside a call, commits it and releases it.',
      input: z.object({}),
      usesWorkspace: true,
      async execute() {
        if (!kept) throw new Error('the call did not come to the worker that keeps the workspace')
        writeFileSync(join(kept.workspace.root, 'last'), 'at its end')
        const isCommitted = await kept.commit()
        await kept.release()
        return isCommitted
      },
    }),
  )
}
