import { type Context, type Events, Service } from '@deepseek-ai/cordis'
import type { Agent } from '@drover/contracts/agent'
import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import { READ_WHOLE } from '@drover/contracts/spill'
import { Registry, type Scope, scopeOf } from '@drover/kernel/scope'
import { matchesAny } from '@drover/plugin'
import type { ToolDefinition, ToolInvocation } from '@drover/plugin/tool'
import { z } from 'zod'
import { AFunction, checkRegistration } from './registration.ts'
import type {} from './roster.ts'
import { PublishedTool, ToolFields } from './tool-definition.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    tools: Tools
  }
}

/** Tool names. A trailing `*` matches any ending. */
export interface Restriction {
  allow?: readonly string[]
  deny?: readonly string[]
}

const Restriction = z.strictObject({
  allow: z.array(z.string()).optional(),
  deny: z.array(z.string()).optional(),
})

/** Returns the reason to deny a call, or nothing. No other plugin can overrule a denial. */
export type Guard = (call: ToolInvocation) => string | undefined | Promise<string | undefined>

export { matchesAny }

function passes({ allow, deny }: Restriction, name: string): boolean {
  return (!allow || name === READ_WHOLE || matchesAny(allow, name)) && !matchesAny(deny, name)
}

/** Whether the agent's own config gives it the tool. The loop and the worker both ask. */
export function isGranted(
  { tools }: Agent,
  { name, optIn }: { name: string; optIn?: boolean },
): boolean {
  if (matchesAny(tools.deny, name)) return false
  // It only reads back what the agent's own calls returned, so no list needs to name it.
  if (name === READ_WHOLE) return true
  return matchesAny(tools.add, name) || (tools.allow ? matchesAny(tools.allow, name) : !optIn)
}

const PostExecute = z.object({
  listener: AFunction,
  options: z.object({ liveProgress: z.boolean() }),
})

/** What plugins have registered, for the runtime to read. */
export class ToolRegistry {
  readonly definitions = new Registry<ToolDefinition>()
  readonly restrictions = new Registry<Restriction>()
  readonly guards = new Registry<Guard>()
  /** The `tools/post-execute` listeners that do not mind raw output being shown live. */
  readonly progressAllowances = new Registry<Events['tools/post-execute']>()

  /** An agent's own tool stands in for the deployment's of the same name. */
  find(name: string, scope: Scope | undefined): ToolDefinition | undefined {
    return this.definitions.list(scope).findLast((tool) => tool.name === name)
  }

  isRestricted(name: string, scope: Scope | undefined): boolean {
    return !this.restrictions.list(scope).every((restriction) => passes(restriction, name))
  }
}

/** Each method returns the function that undoes it. Unloading the plugin does the same. */
export class Tools extends Service {
  readonly registry = new ToolRegistry()

  register<Input, Output>(tool: ToolDefinition<Input, Output>): () => void {
    const scope = scopeOf(this.ctx)
    // An agent's plugins are applied again for each call. Their schemas were checked when the service started.
    checkRegistration(
      scope && this.ctx.session ? ToolFields : PublishedTool,
      tool,
      'tool',
      tool?.name,
    )
    if (this.registry.definitions.own(scope).some(({ name }) => name === tool.name)) {
      throw new DroverError(
        'INVALID_CONFIG',
        `there is already a tool "${tool.name}". To replace it, disable the row that registers it`,
      )
    }
    return this.registry.definitions.add(this.ctx, tool)
  }

  /** Hides tools: from one agent if called by that agent's own plugin, otherwise from all. */
  restrict(restriction: Restriction): () => void {
    return this.registry.restrictions.add(
      this.ctx,
      parseOrThrow(Restriction, restriction, 'INVALID_CONFIG', 'a restriction'),
    )
  }

  guard(guard: Guard): () => void {
    checkRegistration(AFunction, guard, 'guard')
    return this.registry.guards.add(this.ctx, guard)
  }

  /** `ctx.on('tools/post-execute')`, for a listener that hides nothing and so can allow live progress. */
  postExecute(
    listener: Events['tools/post-execute'],
    options: { liveProgress: boolean },
  ): () => void {
    checkRegistration(PostExecute, { listener, options }, 'post-execute listener')
    const undo = [
      this.ctx.on('tools/post-execute', listener),
      ...(options.liveProgress ? [this.registry.progressAllowances.add(this.ctx, listener)] : []),
    ]
    return () => {
      for (const step of undo) step()
    }
  }
}

export function apply(ctx: Context): void {
  new Tools(ctx, 'tools')
}
