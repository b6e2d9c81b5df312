import type { Context } from '@deepseek-ai/cordis'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { LoadedRow } from '@drover/kernel/load'
import { openScope, type Scope } from '@drover/kernel/scope'
import type { Engagement } from '@drover/plugin'

export type Mounted = Omit<Engagement, 'agent'>

/** The agents' own plugins, mounted for each session that this service is working on. */
export class AgentScopes {
  readonly #root: Context
  readonly #open = new Map<string, { scope: Promise<Scope>; users: number }>()

  constructor(root: Context) {
    this.#root = root
  }

  async mount(
    agent: string,
    plugins: readonly LoadedRow[],
    session: SessionInfo | undefined,
  ): Promise<Mounted> {
    if (plugins.length === 0) return { release() {} }
    const key = `${agent} ${session?.uid}`
    const shared = this.#open.get(key) ?? {
      scope: openScope(this.#root, plugins, { session }),
      users: 0,
    }
    this.#open.set(key, shared)
    shared.users++
    const release = (): void => {
      if (--shared.users > 0) return
      this.#open.delete(key)
      // If the scope failed to open, `mount` has already thrown that error.
      shared.scope
        .then(
          (scope) => scope.dispose(),
          () => {},
        )
        .catch((err: unknown) =>
          this.#root.log.error({ err, agent }, "an agent's plugins could not be unmounted"),
        )
    }
    try {
      return { scope: await shared.scope, release }
    } catch (error) {
      release()
      throw error
    }
  }
}
