import type { SessionName, SessionRef } from '@drover/contracts/sessions'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Forks sessions. Available in `api`. */
    forks: Forks
  }
}

/** Makes new sessions that start with another's history and files. */
export interface Forks {
  /**
   * Forks a session at `at`, a seq between turns, or by default at the latest one. A repeat with the
   * same `key` returns the same fork.
   */
  fork(source: SessionName, options: { at?: number; key: string }): Promise<SessionRef>
}
