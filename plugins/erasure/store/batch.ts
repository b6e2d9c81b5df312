import { type NewJob, type SessionRecord, stateOf } from '@drover/plugin/store'

/**
 * The kinds of the jobs that clean up after an erasure. The erasure adds `stop` and `files`. `stop`
 * adds `reject` and `survey`, and `survey` adds `clean`.
 */
export const STAGES = {
  stop: 'erasure/stop',
  reject: 'erasure/reject',
  survey: 'erasure/survey',
  clean: 'erasure/clean',
  files: 'erasure/files',
} as const

export interface Erased {
  /** The session's last record, without anything that its user wrote. */
  record: SessionRecord
  /** Finished runs whose callers on NATS have not been sent the outcome. */
  unanswered: string[]
  /** `survey` fills in the session's event types and latest runs, which name its subjects. */
  types: string[]
  runs: string[]
}

/**
 * The position of a stream's last message. The time is by the stream's own clock, and tells the
 * message from a later one that has the same seq because the stream was wiped.
 */
export interface StreamEnd {
  seq: number
  time: number
}

/** Sessions of one tenant that were erased in one transaction. It is the clean-up jobs' payload. */
export interface Batch {
  sessions: Erased[]
  erasedAt: number
  /** The end of the reply stream just before the erasure freed the ids of the sessions' runs. */
  replies?: StreamEnd
}

/**
 * How long after the erasure a stage is repeated. Work in flight can still leave data: a relayed
 * event within a moment, and a file from a tool that is being killed much later.
 */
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

/** The job that repeats a stage, for the sessions that may leave more data after `startedAt`. */
export function nextPass(kind: string, batch: Batch, startedAt: number): NewJob[] {
  const delay = PASSES_MS.busy.find((ms) => batch.erasedAt + ms > startedAt)
  if (delay === undefined) return []
  const sessions = batch.sessions.filter(
    ({ record }) => PASSES_MS.idle.includes(delay) || stateOf(record.ledger) !== 'idle',
  )
  return jobFor(kind, { ...batch, sessions }, batch.erasedAt + delay)
}
