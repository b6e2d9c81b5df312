import { SandboxMode } from '@drover/contracts/agent'
import { nestsWithin } from '@drover/contracts/content'
import { describeIssues, messageOf } from '@drover/contracts/errors'
import type { Hooks } from '@drover/kernel/hooks'
import type { Scope } from '@drover/kernel/scope'
import { type ToolDefinition, ToolError, type ToolInvocation } from '@drover/plugin/tool'
import { matchesAny, type ToolRegistry } from '@drover/plugin/tools'

export function parseArguments(tool: ToolDefinition, json: string): unknown {
  let value: unknown
  try {
    value = JSON.parse(json)
  } catch (error) {
    throw new ToolError('INVALID_ARGUMENTS', `The arguments of ${tool.name} are not valid JSON: ${messageOf(error)}`)
  }
  if (!nestsWithin(value)) throw new ToolError('INVALID_ARGUMENTS', `The arguments of ${tool.name} are nested too deeply.`)
  const parsed = tool.input.safeParse(value)
  if (parsed.success) return parsed.data
  throw new ToolError('INVALID_ARGUMENTS', `The arguments of ${tool.name} are not valid: ${describeIssues(parsed.error)}`)
}

export interface Clearance {
  /** The arguments as JSON, if a policy changed them. */
  changed?: string
  /** Set if a person must approve the call. */
  ask?: { reason?: string }
}

function narrow(
  granted: ToolInvocation['sandbox'],
  { mode = granted.mode, network = granted.network }: Partial<ToolInvocation['sandbox']>,
): ToolInvocation['sandbox'] {
  const modes = SandboxMode.options
  return {
    mode: modes.indexOf(mode) < modes.indexOf(granted.mode) ? mode : granted.mode,
    network: granted.network.filter((host) => network.includes(host)),
  }
}

/** Runs `tools/pre-execute`, then the guards, and leaves the call as they allow it. Throws if it is denied. */
export async function clear(
  call: ToolInvocation,
  tool: ToolDefinition,
  hooks: Hooks,
  registry: ToolRegistry,
  scope: Scope | undefined,
): Promise<Clearance> {
  const clearance: Clearance = matchesAny(call.agent.tools.ask, call.name) ? { ask: {} } : {}
  try {
    if (hooks.listeners('tools/pre-execute', scope).length > 0) {
      const [original, granted] = [JSON.stringify(call.arguments), call.sandbox]
      const verdict = await hooks.waterfall('tools/pre-execute', scope, call, async (last) => ({
        kind: 'allow' as const,
        arguments: last.arguments,
        sandbox: last.sandbox,
      }))
      if (verdict?.kind === 'deny') throw new ToolError('DENIED', `The call was denied: ${verdict.reason}`)
      if (verdict?.kind !== 'allow' && verdict?.kind !== 'ask')
        throw new Error('a tools/pre-execute listener returned no verdict')
      if (verdict.kind === 'ask') clearance.ask = { reason: verdict.reason }
      call.sandbox = narrow(narrow(granted, call.sandbox), verdict.sandbox ?? {})
      const cleaned = JSON.stringify(verdict.arguments ?? call.arguments)
      if (cleaned !== original) [call.arguments, clearance.changed] = [parseArguments(tool, cleaned), cleaned]
    }
    for (const guard of registry.guards.list(scope)) {
      const reason = await guard(call)
      if (reason) throw new ToolError('DENIED', `The call was denied: ${reason}`)
    }
    return clearance
  } catch (error) {
    throw error instanceof ToolError
      ? error
      : new ToolError('DENIED', `The call was denied, because a policy failed: ${messageOf(error)}`)
  }
}
