import { createRequire } from 'node:module'

/** Where Node's own `fetch` looks for its dispatcher. */
const NODE_DISPATCHER = Symbol.for('undici.globalDispatcher.1')

/**
 * Loads undici. Use this in place of `import`, because undici 8 replaces the dispatcher of Node's own
 * `fetch` as it loads. That `fetch` then refuses a `content-length` header, and ignores
 * `NODE_USE_ENV_PROXY`. The load is synchronous, so no request starts before this is undone.
 */
export function loadUndici(): typeof import('undici') {
  const dispatcher: unknown = Reflect.get(globalThis, NODE_DISPATCHER)
  const undici = createRequire(import.meta.url)('undici')
  Reflect.set(globalThis, NODE_DISPATCHER, dispatcher)
  return undici
}
