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
  readonly restrictions = new Registry<Restriction>()
  readonly guards = new Registry<Guard>()
  /** The `tools/post-execute` listeners that allow raw output to be shown as live progress. */
  readonly progressAllowances = new Registry<Events['tools/post-execute']>()

  /** An agent's own tool replaces the deployment's tool of the same name. */
  find(name: string, scope: Scope | undefined): ToolDefinition | undefined {
    return this.definitions.list(scope).findLast((tool) => tool.name === name)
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
    if (this.registry.definitions.own(scope).some(({ name }) => name === tool.name)) {
      throw new DroverError(
        'INVALID_CONFIG',
        `there is already a tool "${tool.name}". To replace it, disable the row that registers it`,
      )
    }
    return this.registry.definitions.add(this.ctx, tool)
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
