import type { Context } from '@deepseek-ai/cordis'
import type { LoadedRow } from './load.ts'
import { mountRows } from './mount.ts'

const SCOPE = Symbol('scope')

/** One agent's own plugins, mounted for one session. What they register is visible only there. */
export interface Scope {
  dispose(): Promise<void>
}

/** The scope that a plugin is mounted in. Undefined unless it is one of an agent's own plugins. */
export function scopeOf(ctx: Context): Scope | undefined {
  return (ctx as Context & { [SCOPE]?: Scope })[SCOPE]
}

export async function openScope(
  root: Context,
  rows: readonly LoadedRow[],
  fields: object = {},
): Promise<Scope> {
  const scope: Scope = { dispose: () => fiber.dispose() }
  const fiber = root.extend({ ...fields, [SCOPE]: scope }).plugin(() => {})
  try {
    await fiber.await()
    await mountRows(fiber.ctx, rows)
    return scope
  } catch (error) {
    await scope.dispose()
    throw error
  }
}

/**
 * A list that plugins add to. An entry is removed when its plugin is unloaded, and is visible only
 * in that plugin's scope.
 */
export class Registry<Entry> {
  /** Increases whenever the global entries change. */
  version = 0
  readonly #entries = new Map<Scope | undefined, readonly Entry[]>()

  add(owner: Context, entry: Entry): () => void {
    const scope = scopeOf(owner)
    const change = (entries: readonly Entry[]): void => {
      if (entries.length > 0) this.#entries.set(scope, entries)
      else this.#entries.delete(scope)
      if (!scope) this.version++
    }
    const dispose = owner.effect(() => {
      change([...this.own(scope), entry])
      return () => change(this.own(scope).toSpliced(this.own(scope).indexOf(entry), 1))
    })
    return () => void dispose()
  }

  /** The entries that were added in exactly this scope. */
  own(scope: Scope | undefined): readonly Entry[] {
    return this.#entries.get(scope) ?? NONE
  }

  /** The deployment's entries, then the scope's. */
  list(scope?: Scope): readonly Entry[] {
    const scoped = scope && this.#entries.get(scope)
    return scoped ? [...this.own(undefined), ...scoped] : this.own(undefined)
  }
}

const NONE: readonly never[] = []
