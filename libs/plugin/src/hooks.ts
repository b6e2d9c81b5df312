import type { Context, Events } from '@deepseek-ai/cordis'

/**
 * Fires a hook for observers. It does not wait for the listeners, and only logs their errors.
 *
 * @example
 * notify(ctx, 'store/erased', records)
 */
export function notify<Name extends keyof Events>(
  ctx: Context,
  name: Name,
  ...args: Parameters<Events[Name]>
): void {
  ctx.host.hooks.notify(name, undefined, ...args)
}

/** Fires a hook, and awaits each listener in order. If one throws, the rest are skipped. */
export function runListeners<Name extends keyof Events>(
  ctx: Context,
  name: Name,
  payload: Parameters<Events[Name]>[0],
): Promise<void> {
  return ctx.host.hooks.serial(name, undefined, payload)
}
