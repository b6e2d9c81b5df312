import type { Events } from '@deepseek-ai/cordis'
import type { Agent } from '@drover/contracts/agent'
import { READ_WHOLE } from '@drover/contracts/spill'
import type { ToolDefinition, ToolInvocation } from './tool.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Registers tools and their policies. Tools run in `tool-executor`. */
    tools: Tools
  }
}

/**
 * Registers tools and their policies. Each method returns a function that removes what it added.
 * Unloading the plugin removes it too. What an agent's own plugin adds applies only to that agent.
 *
 * @example
 * ctx.tools.register({
 *   name: 'shout',
 *   description: 'Returns the text in upper case.',
 *   input: z.object({ text: z.string() }),
 *   execute: ({ text }) => text.toUpperCase(),
 * })
 */
export interface Tools {
  /** Adds a tool. Throws INVALID_CONFIG if the definition is invalid or the name is taken. */
  register<Input, Output>(tool: ToolDefinition<Input, Output>): () => void
  /**
   * Adds a tool unless another plugin registers one of the same name. Use it for a common name,
   * such as `sleep`, that a deployment may have a tool for already.
   */
  registerFallback<Input, Output>(tool: ToolDefinition<Input, Output>): () => void
  /** Hides tools from the model, and refuses calls to them. */
  restrict(restriction: Restriction): () => void
  /** Adds a check that runs before every call. */
  guard(guard: Guard): () => void
  /**
   * Adds a `tools/post-execute` listener. Such a listener normally turns off live progress, because
   * it might redact the output. Set `liveProgress` if this one never does.
   */
  postExecute(
    listener: Events['tools/post-execute'],
    options: { liveProgress: boolean },
  ): () => void
}

/** Lists of tool names. A name that ends in `*` matches by prefix. */
export interface Restriction {
  /** If set, only these tools remain available. */
  allow?: readonly string[]
  /** These tools are hidden, even if `allow` lists them. */
  deny?: readonly string[]
}

/** Returns a reason to deny the call, or undefined. No other plugin can overrule a denial. */
export type Guard = (call: ToolInvocation) => string | undefined | Promise<string | undefined>

/** Whether `name` equals one of the patterns. A pattern that ends in `*` matches by prefix. */
export function matchesAny(patterns: readonly string[] | undefined, name: string): boolean {
  return (
    patterns?.some((pattern) =>
      pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern,
    ) ?? false
  )
}

/** Whether an agent's `tools` config gives it a tool. A restriction may still hide the tool. */
export function isGranted(
  { tools, ceilings }: Pick<Agent, 'tools' | 'ceilings'>,
  tool: { name: string; optIn?: boolean },
): boolean {
  const { name, optIn } = tool
  if (ceilings?.some((ceiling) => !isGranted({ tools: ceiling }, tool))) return false
  if (matchesAny(tools.deny, name)) return false
  // This tool only reads the results of the agent's own calls, so no allow list has to name it.
  if (name === READ_WHOLE) return true
  return matchesAny(tools.add, name) || (tools.allow ? matchesAny(tools.allow, name) : !optIn)
}

/** Whether a caller may give an agent a tool of this name. `tools.allow` is only for registered tools. */
export function isGrantedToCaller(
  { callerTools, tools }: Pick<Agent, 'callerTools' | 'tools'>,
  name: string,
): boolean {
  return matchesAny(callerTools.allow, name) && !matchesAny(tools.deny, name)
}
