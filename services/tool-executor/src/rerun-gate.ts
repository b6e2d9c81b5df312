/** What keeps a rerun from touching the outside. It fails closed, whichever plugins are loaded. */
import type { Hooks } from '@drover/kernel/hooks'
import { type Scope, ToolError, type ToolInvocation, type ToolResult } from '@drover/plugin'

/** A result that is committed as it is, with no tool and no review. */
export class Replayed {
  readonly result: ToolResult

  constructor(result: ToolResult) {
    this.result = result
  }
}

interface Gate {
  hooks: Hooks
  scope: Scope | undefined
  /** False if the files are a provider's, whose reach is unknown. */
  rollsBack: boolean
}

/** Returns the result of a rerun's call, or undefined if its tool may run. Otherwise it throws. */
export async function passRerunGate(
  call: ToolInvocation,
  written: string,
  { hooks, scope, rollsBack }: Gate,
): Promise<Replayed | undefined> {
  const { tool } = call
  const mayRun = (): boolean =>
    Boolean(tool?.isSelfContained || (rollsBack && tool?.changesOnlyFiles?.(call)))
  const replayed = { call, written, mayRun: mayRun() }
  const result = await hooks.waterfall('tools/replay', scope, replayed, async () => undefined)
  if (result) return new Replayed(result)
  // A listener may have changed the call's sandbox.
  if (mayRun()) return undefined
  throw new ToolError('DENIED', 'A rerun runs no call that could reach beyond its workspace.')
}
