/** What a schedule does when it falls due, or when one of its runs starts or ends. It is pure. */
import type { ErrorInfo } from '@drover/contracts/errors'
import type { TurnEndReason } from '@drover/contracts/runs'
import type { Timing } from '@drover/contracts/schedules'
import { timeAfter } from '../timing.ts'
import type { Config } from './config.ts'

/** One time that a schedule fell due. They are numbered from 1. */
export interface Tick {
  number: number
  scheduledAt: number
  firedAt: number
}

/** A firing whose run has not finished. It has no `uid` until the run's message has committed. */
export interface Active extends Tick {
  run: string
  session: string
  /** The uid of the run's session. */
  uid?: string
}

/** The part of a schedule that its firings change. */
export interface State {
  /** When it is next due, or null if never. A paused schedule has no time. */
  due: number | null
  last?: Tick
  active: Active[]
  /** The firings that wait for the active run, oldest first. */
  queued: Tick[]
  failures: number
}

/** The state of a new schedule. */
export const INITIAL: State = { due: null, active: [], queued: [], failures: 0 }

/** The part of a schedule that its firings leave alone. */
export interface Rules extends Pick<Config, 'maxQueued' | 'failingAfter'> {
  timing: Timing
  overlap: 'skip' | 'queue'
  /** All its runs are in one session, whose inbox keeps them in order. */
  sharesSession: boolean
  isPaused: boolean
  idsOf(tick: Tick): Pick<Active, 'run' | 'session'>
}

/** Any input may arrive more than once, and `finished` may overtake `started`. */
export type Input =
  | { kind: 'due'; at: number }
  | { kind: 'started'; run: string; uid: string }
  | { kind: 'refused'; run: string; error: ErrorInfo }
  | { kind: 'finished'; run: string; reason: TurnEndReason; error?: ErrorInfo }

/** A line of the schedule's history. Without `run`, the firing was skipped. */
export interface Entry extends Tick {
  run?: string
  session?: string
  reason?: TurnEndReason
  error?: ErrorInfo
}

/** All of this commits together. */
export interface Decision {
  state: State
  entries: Entry[]
  /** The firing whose run is to be started. */
  start?: Active
  /** The firing that made the schedule a failing one. */
  failing?: Entry
}

const SKIPS = {
  overlap: { code: 'OVERLAP', message: 'the last run had not finished' },
  full: { code: 'QUEUE_FULL', message: 'too many firings were already waiting' },
  paused: { code: 'PAUSED', message: 'the schedule was paused while this firing waited' },
}

export function decide(rules: Rules, state: State, input: Input, now: number): Decision {
  const decision =
    input.kind === 'due' ? fire(rules, state, input.at, now) : trackRun(rules, state, input)
  return startNext(rules, decision)
}

function fire(rules: Rules, state: State, scheduledAt: number, now: number): Decision {
  if (scheduledAt !== state.due) return { state, entries: [] }
  if (rules.isPaused) return { state: { ...state, due: null }, entries: [] }
  const tick = { number: (state.last?.number ?? 0) + 1, scheduledAt, firedAt: now }
  const fired = { ...state, last: tick, due: timeAfter(rules.timing, scheduledAt, now) }
  const ahead = state.active.length + state.queued.length
  if (ahead > (rules.overlap === 'skip' ? 0 : rules.maxQueued)) {
    const error = rules.overlap === 'skip' ? SKIPS.overlap : SKIPS.full
    return { state: fired, entries: [{ ...tick, error }] }
  }
  return { state: { ...fired, queued: [...state.queued, tick] }, entries: [] }
}

function trackRun(rules: Rules, state: State, input: Exclude<Input, { kind: 'due' }>): Decision {
  const firing = state.active.find(({ run }) => run === input.run)
  // Once a run is known to have started, a late second attempt to start it says nothing.
  if (!firing || (firing.uid && input.kind !== 'finished')) return { state, entries: [] }
  const { uid: _, run, session, ...tick } = firing
  if (input.kind === 'started') {
    const active = state.active.map((one) => (one === firing ? { ...one, uid: input.uid } : one))
    return { state: { ...state, active }, entries: [{ ...tick, run, session }] }
  }
  const entry: Entry =
    input.kind === 'refused'
      ? { ...tick, error: input.error }
      : { ...tick, run, session, reason: input.reason, error: input.error }
  const hasFailed = entry.reason !== 'completed' && entry.reason !== 'cancelled'
  const failures = entry.reason === 'completed' ? 0 : state.failures + Number(hasFailed)
  return {
    state: { ...state, failures, active: state.active.filter((one) => one !== firing) },
    entries: [entry],
    failing: hasFailed && failures === rules.failingAfter ? entry : undefined,
  }
}

function startNext(rules: Rules, decision: Decision): Decision {
  const { state, entries } = decision
  const [tick, ...queued] = state.queued
  if (!tick) return decision
  if (rules.isPaused) {
    const skipped = state.queued.map((waiting) => ({ ...waiting, error: SKIPS.paused }))
    return { ...decision, state: { ...state, queued: [] }, entries: [...entries, ...skipped] }
  }
  if (state.active.some(({ uid }) => !uid || !rules.sharesSession)) return decision
  const start = { ...tick, ...rules.idsOf(tick) }
  return { ...decision, start, state: { ...state, queued, active: [...state.active, start] } }
}
