import type { SessionRecord } from '@drover/plugin/persistence'
import type { NewJob } from '@drover/plugin/store'
import { stateOf } from '@drover/session-store/log/ledger'

/** The jobs of an erasure. `stop` leads to `reject` and `survey`, and `survey` to `clean`. */
export const STAGES = {
  stop: 'erasure/stop',
  reject: 'erasure/reject',
  survey: 'erasure/survey',
  clean: 'erasure/clean',
  files: 'erasure/files',
} as const

export interface Erased {
  /** Without anything that its user wrote. */
  record: SessionRecord
  /** Runs whose callers on the bus have had no last reply. */
  unanswered: string[]
  /** From the survey: the types of its events, and its latest runs. They name its subjects. */
  types: string[]
  runs: string[]
}

/** A stream's last message, by the stream's own clock. The time tells it from a later message in a stream that was wiped. */
export interface StreamEnd {
  seq: number
  time: number
}

/** Sessions of one tenant that were erased in one transaction. It is the payload of the jobs that clean up after them. */
export interface Batch {
  sessions: Erased[]
  erasedAt: number
  /** Where the stream of replies ended while the ids of their runs were still taken. */
  replies?: StreamEnd
}

/** Work in flight lands after the erasure: a relayed event within a moment, a dying tool's file much later. */
const PASSES_MS = { idle: [1000], busy: [1000, 5000, 60_000] }

export const uidsOf = ({ sessions }: Batch): string[] =>
  sessions.map(({ record }) => record.info.uid)

/** The job that takes a batch through a stage. An empty batch needs none. */
export function jobFor(kind: string, batch: Batch, due?: number): NewJob[] {
  return batch.sessions.slice(0, 1).map(({ record: { info } }) => ({
    kind,
    tenant: info.tenant,
    uid: info.uid,
    payload: batch,
    due,
  }))
}

/** The job that repeats a stage, for the sessions whose work in flight may have landed after the pass at `startedAt`. */
export function nextPass(kind: string, batch: Batch, startedAt: number): NewJob[] {
  const delay = PASSES_MS.busy.find((ms) => batch.erasedAt + ms > startedAt)
  if (delay === undefined) return []
  const sessions = batch.sessions.filter(
    ({ record }) => PASSES_MS.idle.includes(delay) || stateOf(record.ledger) !== 'idle',
  )
  return jobFor(kind, { ...batch, sessions }, batch.erasedAt + delay)
}
