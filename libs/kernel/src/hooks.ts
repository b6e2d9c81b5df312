import type { Context, Events, Hook } from '@deepseek-ai/cordis'
import { DroverError } from '@drover/contracts/errors'
import type { Logger } from 'pino'
import { type Scope, scopeOf } from './scope.ts'

type Payload<Name extends keyof Events> = Parameters<Events[Name]>[0]
type Result<Name extends keyof Events> = ReturnType<Events[Name]>

/** Caches a hook's scope, because reading it through Cordis's proxies is slow. */
type ScopedHook = Hook & { owner?: { scope: Scope | undefined } }

/**
 * Runs the remaining listeners, and then the default behaviour. Pass a payload to replace the
 * current one. It may be called more than once.
 */
export type Next<Input, Output> = (input?: Input) => Output

const APPLIES = Symbol('applies')

type Conditional = { [APPLIES]?: (payload: unknown) => boolean }

/**
 * Makes a listener conditional. When `applies` returns false for a payload, the listener is not
 * called. If no listener applies, the service can skip the work of preparing the hook.
 *
 * `applies` must be synchronous, cheap and free of side effects: it may be called more than once.
 *
 * @example
 * ctx.on(
 *   'agent/pre-step',
 *   when(
 *     ({ step }) => step > 20,
 *     () => ({ kind: 'reject', reason: 'too many steps' }),
 *   ),
 * )
 */
export function when<Listener extends (payload: never, ...rest: never[]) => unknown>(
  applies: (payload: Parameters<NoInfer<Listener>>[0]) => boolean,
  listener: NoInfer<Listener>,
): Listener {
  // It checks for itself too, since hooks that need no result call their listeners directly.
  const conditional = (payload: never, ...rest: never[]): unknown =>
    applies(payload) ? listener(payload, ...rest) : undefined
  return Object.assign(conditional as Listener, { [APPLIES]: applies })
}

/** False if the listener was made by `when`, and its condition does not hold for `payload`. */
export function appliesTo(listener: object, payload: unknown): boolean {
  return (listener as Conditional)[APPLIES]?.(payload) ?? true
}

/**
 * Calls the listeners that plugins added with `ctx.on`.
 *
 * Cordis's public dispatch cannot do this job. Its `waterfall` skips the inner listeners on a second
 * `next()`, which would let a retry bypass a policy. Its `dispatch` returns bound copies, without
 * the plugin that added each listener or its `when` condition, and costs 0.4 µs with no listener
 * and 1 µs with one. So this class, and no other, reads Cordis's `_hooks` table. It also replaces
 * `reflect.bind`, which has no option to turn it off. That wraps each listener in a proxy that
 * searches its arguments for services, at 0.2 µs a call, and no hook passes a service.
 */
export class Hooks {
  readonly #table: Record<string, Hook[] | undefined>
  readonly #log: Logger

  constructor(root: Context, log: Logger) {
    this.#table = root.events._hooks
    this.#log = log
    root.reflect.bind = (listener) => listener
    root.on(
      'internal/listener',
      (name, listener) => {
        if (typeof listener !== 'function')
          throw new DroverError('INVALID_CONFIG', `a listener on ${name}: must be a function`)
      },
      { global: true },
    )
  }

  /** The global listeners and those of `scope`, in order, whatever their `when` conditions. */
  listeners<Name extends keyof Events>(name: Name, scope?: Scope): readonly Events[Name][] {
    const hooks = this.#table[name]
    if (!hooks?.length) return NONE
    const listeners: Events[Name][] = []
    for (const hook of hooks as ScopedHook[]) {
      hook.owner ??= { scope: scopeOf(hook.ctx) }
      if ((hook.owner.scope ?? scope) === scope) listeners.push(hook.callback as Events[Name])
    }
    return listeners
  }

  /** The listeners that were added in exactly this scope, each with its plugin's context. */
  registeredIn(name: keyof Events, scope: Scope | undefined): Hook[] {
    return this.#table[name]?.filter(({ ctx }) => scopeOf(ctx) === scope) ?? []
  }

  /** Whether any listener would be called for this payload. */
  has<Name extends keyof Events>(
    name: Name,
    scope: Scope | undefined,
    payload: Payload<Name>,
  ): boolean {
    return this.listeners(name, scope).some((listener) => appliesTo(listener, payload))
  }

  /** Each listener wraps the later ones, and `core` is innermost. */
  waterfall<Name extends keyof Events>(
    name: Name,
    scope: Scope | undefined,
    payload: Payload<Name>,
    core: (payload: Payload<Name>) => Result<Name>,
  ): Result<Name> {
    const listeners = this.listeners(name, scope) as readonly ((
      payload: Payload<Name>,
      next: unknown,
    ) => Result<Name>)[]
    const run = (index: number, current: Payload<Name>): Result<Name> => {
      const listener = listeners[index]
      if (!listener) return core(current)
      if (!appliesTo(listener, current)) return run(index + 1, current)
      return listener(current, (changed = current) => run(index + 1, changed))
    }
    return run(0, payload)
  }

  /** Awaits each listener in turn. If one throws, the rest are skipped and the error propagates. */
  async serial<Name extends keyof Events>(
    name: Name,
    scope: Scope | undefined,
    payload: Payload<Name>,
  ): Promise<void> {
    for (const listener of this.listeners(name, scope))
      if (appliesTo(listener, payload))
        await (listener as (payload: Payload<Name>) => unknown)(payload)
  }

  /** Calls the listeners without waiting for them. Their errors are only logged. */
  notify<Name extends keyof Events>(
    name: Name,
    scope: Scope | undefined,
    ...args: Parameters<Events[Name]>
  ): void {
    const report = (err: unknown): void => this.#log.error({ err }, `a listener on ${name} failed`)
    for (const listener of this.listeners(name, scope)) {
      try {
        if (!appliesTo(listener, args[0])) continue
        const result = (listener as (...args: unknown[]) => unknown)(...args)
        if (result instanceof Promise) result.catch(report)
      } catch (error) {
        report(error)
      }
    }
  }
}

const NONE: readonly never[] = []
