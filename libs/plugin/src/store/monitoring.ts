import type { Address } from '@drover/contracts/subjects'
import type { Wait } from '@drover/contracts/waiting'
import type { SessionRecord } from './records.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** How many turns run or wait for admission. In session-store only. */
    turnCounts: TurnCounts
    /** What turns are waiting for. In session-store only. */
    waits: Waits
  }

  interface Events {
    /** This store found that a replica is gone, and took back the work of this many sessions. */
    'store/takeover'(address: Address, sessions: number): void
  }
}

/** This replica's estimate of the turns in the whole deployment. */
export interface TurnCounts {
  readonly running: number
  /** Turns that wait for admission. */
  readonly queued: number
  /**
   * How many turns of background work the tenant can start, and still leave half of its places and
   * of the deployment's for live turns. It is 0 or less while a live turn waits for a place.
   */
  spare(tenant: string): number
}

/** Reports what turns are waiting for, such as a model, a worker or an approval. */
export interface Waits {
  /** The waits of each of these sessions, in the same order. */
  of(records: readonly SessionRecord[]): Promise<Wait[][]>
}
