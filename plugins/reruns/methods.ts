/** What the loop and the workers ask the store while a session plays a recorded turn. */
import { ReportedCall } from '@drover/contracts/reruns'
import { SessionInfo } from '@drover/contracts/sessions'
import { method, type ToolResult, z } from '@drover/plugin'

const AtStep = z.object({ session: SessionInfo, step: z.int() })

/** Adds the input that the recording took in this step. False if it was cancelled before the step. */
export const EnterStep = method<boolean>()('session-store', 'rerun.step', AtStep, 'agent-loop')

/** The turn is about to end after this step. Adds the recording's next steer, if it has one. */
export const SteerAfter = method()('session-store', 'rerun.steer', AtStep, 'agent-loop')

/** A tool call, and what the worker knows about its tool. */
export const AskedCall = ReportedCall.extend({
  session: SessionInfo,
  callId: z.string(),
  usesWorkspace: z.boolean(),
  mayRun: z.boolean(),
  hasSetup: z.boolean(),
})
export type AskedCall = z.infer<typeof AskedCall>

/** Returns the call's result, or undefined if the call is to run. It ends a turn that has diverged. */
export const ReplayCall = method<ToolResult | undefined>()(
  'session-store',
  'rerun.call',
  AskedCall,
  'tool-executor',
)
