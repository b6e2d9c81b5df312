import type { Wait } from '@drover/contracts/waiting'
import type { SessionRecord } from './records.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** How many turns run or wait for admission. In session-store only. */
    turnCounts: TurnCounts
  }
}

/** This replica's estimate of the turns in the whole deployment. */
export interface TurnCounts {
  readonly running: number
  /** Turns that wait for admission. */
  readonly queued: number
}

/** Reports what turns are waiting for, such as a model, a worker or an approval. */
export interface Waits {
  /** The waits of each of these sessions, in the same order. */
  of(records: readonly SessionRecord[]): Promise<Wait[][]>
}
