import { type Context, type Events, Service } from '@deepseek-ai/cordis'
import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import { READ_WHOLE } from '@drover/contracts/spill'
import { Registry, type Scope, scopeOf } from '@drover/kernel/scope'
import type { Guard, Restriction, ToolDefinition, Tools } from '@drover/plugin'
import { matchesAny } from '@drover/plugin'
import { z } from 'zod'
import { AFunction, checkRegistration } from './registration.ts'
import { PublishedTool, ToolFields } from './tool-definition.ts'

const RestrictionFields = z.strictObject({
  allow: z.array(z.string()).optional(),
  deny: z.array(z.string()).optional(),
})

function passes({ allow, deny }: Restriction, name: string): boolean {
  return (!allow || name === READ_WHOLE || matchesAny(allow, name)) && !matchesAny(deny, name)
}

const PostExecute = z.object({
  listener: AFunction,
  options: z.object({ liveProgress: z.boolean() }),
})

/** The tools and policies that plugins have registered. */
export class ToolRegistry {
  readonly definitions = new Registry<ToolDefinition>()
  /** The definitions that give way to another of the same name. */
  readonly fallbacks = new WeakSet<ToolDefinition>()
  readonly restrictions = new Registry<Restriction>()
  readonly guards = new Registry<Guard>()
  /** The `tools/post-execute` listeners that allow raw output to be shown as live progress. */
  readonly progressAllowances = new Registry<Events['tools/post-execute']>()

  /** An agent's own tool replaces the deployment's tool of the same name. */
  find(name: string, scope: Scope | undefined): ToolDefinition | undefined {
    const named = this.definitions.list(scope).filter((tool) => tool.name === name)
    return named.findLast((tool) => !this.fallbacks.has(tool)) ?? named.at(-1)
  }

  /** The tools that were registered in exactly this scope, and have not given way to another. */
  own(scope: Scope | undefined): ToolDefinition[] {
    return this.definitions
      .own(scope)
      .filter((tool) => !this.fallbacks.has(tool) || this.find(tool.name, scope) === tool)
  }

  isRestricted(name: string, scope: Scope | undefined): boolean {
    return !this.restrictions.list(scope).every((restriction) => passes(restriction, name))
  }
}

/** Implements `ctx.tools`. */
export class ToolService extends Service implements Tools {
  readonly registry = new ToolRegistry()

  register<Input, Output>(tool: ToolDefinition<Input, Output>): () => void {
    const scope = scopeOf(this.ctx)
    // An agent's plugins are mounted again for each call, so skip the slow JSON Schema check. It
    // ran when the service started.
    checkRegistration(
      scope && this.ctx.session ? ToolFields : PublishedTool,
      tool,
      'tool',
      tool?.name,
    )
    const { definitions, fallbacks } = this.registry
    const clashes = (other: ToolDefinition): boolean =>
      other.name === tool.name && fallbacks.has(other) === fallbacks.has(tool)
    if (definitions.own(scope).some(clashes)) {
      throw new DroverError(
        'INVALID_CONFIG',
        `there is already a tool "${tool.name}". To replace it, disable the row that registers it`,
      )
    }
    return definitions.add(this.ctx, tool)
  }

  registerFallback<Input, Output>(tool: ToolDefinition<Input, Output>): () => void {
    this.registry.fallbacks.add(tool)
    return this.register(tool)
  }

  restrict(restriction: Restriction): () => void {
    return this.registry.restrictions.add(
      this.ctx,
      parseOrThrow(RestrictionFields, restriction, 'INVALID_CONFIG', 'a restriction'),
    )
  }

  guard(guard: Guard): () => void {
    checkRegistration(AFunction, guard, 'guard')
    return this.registry.guards.add(this.ctx, guard)
  }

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
  new ToolService(ctx, 'tools')
}
