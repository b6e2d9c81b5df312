import { type Draft, OpenToWrite } from '@drover/contracts/workspaces'
import { type StoreClient, ToolError, type ToolInvocation } from '@drover/plugin'
import { runningOf } from '../running-call.ts'
import type { Opened } from './change.ts'

const NOTICE_MS = 2000

/** Waits until the store makes a call its workspace's writer. Meanwhile the call's slot is free. */
export async function becomeWriter(
  store: StoreClient,
  call: ToolInvocation,
  rollsBack: boolean,
): Promise<Opened> {
  const running = runningOf(call)
  // The tool did not declare that it uses the workspace, so its claim said nothing about files.
  if (rollsBack && running.claimed && !running.onLoss) {
    running.onLoss = 'undo'
    await running.report()
  }

  async function open(signal: AbortSignal): Promise<Draft | undefined> {
    const ask = (wait: boolean): Promise<Draft | 'busy' | 'closed'> =>
      store.ask(call.session, OpenToWrite, { ...running.delivered, wait }, signal)
    let answer = await ask(false)
    if (answer === 'busy') {
      const notice = setTimeout(
        () => call.progress('[Waiting for another session to finish changing this workspace]\n'),
        NOTICE_MS,
      )
      answer = await call.waitOutsideSlot(ask(true)).finally(() => clearTimeout(notice))
    }
    return typeof answer === 'string' ? undefined : answer
  }

  const draft = await open(call.signal)
  if (!draft) throw new ToolError('CANCELLED', 'The call was cancelled.')
  return { draft, reopen: () => open(running.lost) }
}
