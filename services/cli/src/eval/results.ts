/** What an eval finds. The JSON report has these shapes. */
import type { Usage } from '@drover/contracts/llm'
import type { Divergence, ReportedCall, TurnReport, Verdict } from '@drover/contracts/reruns'

/** What fails a turn besides its checks. Each level includes those before it. */
export const FAIL_ON = ['checks', 'diverged', 'changed'] as const
export type FailOn = (typeof FAIL_ON)[number]

export interface CheckResult {
  name: string
  /** The check's line in its file. */
  line: number
  /** `error` means that the check could not be made. */
  status: 'passed' | 'failed' | 'error'
  detail?: string
  modelJudged?: true
}

export interface Checked extends TurnReport {
  checks: CheckResult[]
}

export interface Attempt extends Checked {
  /** The rerun's id. */
  rerun: string
  /** The session that played the turn. */
  session?: string
  verdict: Verdict
  diverged?: Divergence
}

export interface TurnResult {
  turn: number
  prompt: string
  old: Checked
  /** One for each repeat. */
  new: Attempt[]
}

export interface SessionResult {
  /** A session's id, or an export's path. */
  source: string
  /** Why it could not be rerun. */
  error?: string
  turns: TurnResult[]
  /** What its reruns and their judging used. */
  spent: Usage
}

export function describeCall({ name, arguments: json }: ReportedCall): string {
  return `${name} ${json}`
}

/** How many ways the repeats of a turn went. More than one means that the model varies by itself. */
export function variantsOf(turn: TurnResult): number {
  return new Set(turn.new.map(({ calls, text }) => JSON.stringify([calls, text]))).size
}

/** A turn has changed only if no repeat matches the recording. Anything less is noise. */
export function verdictOf(turn: TurnResult): Verdict {
  const has = (wanted: Verdict): boolean => turn.new.some(({ verdict }) => verdict === wanted)
  if (has('diverged')) return 'diverged'
  return has('same') ? 'same' : 'changed'
}

export interface Finding {
  /** An `error` says nothing about the agent: the turn or the check could not be run. */
  kind: 'failure' | 'error'
  message: string
}

function findingsIn(attempt: Attempt, old: TurnReport, failOn: FailOn): Finding[] {
  const { verdict, reason, error, diverged, checks } = attempt
  const found: Finding[] = []
  if (verdict === 'diverged') {
    const call = diverged ? `: it asked for ${describeCall(diverged)}` : ''
    if (failOn !== 'checks') found.push({ kind: 'failure', message: `diverged${call}` })
  } else if (reason === 'error' || (reason !== 'completed' && reason !== old.reason)) {
    const message = `the turn ended with "${reason}"${error ? `: ${error.message}` : ''}`
    if (reason === 'error' && error?.code !== 'INVALID_OUTPUT') return [{ kind: 'error', message }]
    found.push({ kind: 'failure', message })
  }
  for (const { name, status, detail, modelJudged } of checks) {
    if (status === 'passed') continue
    const message = `${name}${modelJudged ? ' (model-judged)' : ''}: ${detail}`
    found.push({ kind: status === 'failed' ? 'failure' : 'error', message })
  }
  return found
}

/** Why a turn does not pass, with each reason given once. */
export function findingsOf(turn: TurnResult, failOn: FailOn): Finding[] {
  const all = turn.new.flatMap((attempt) => findingsIn(attempt, turn.old, failOn))
  const found = [...Map.groupBy(all, ({ message }) => message)].map(([message, same]) => ({
    kind: same.some(({ kind }) => kind === 'error') ? ('error' as const) : ('failure' as const),
    message: turn.new.length > 1 ? `${message} (in ${same.length} of ${turn.new.length})` : message,
  }))
  if (failOn === 'changed' && verdictOf(turn) === 'changed')
    found.push({ kind: 'failure', message: 'changed: it has other calls or another answer' })
  return found
}

export function statusOf(findings: readonly Finding[]): CheckResult['status'] {
  if (findings.some(({ kind }) => kind === 'failure')) return 'failed'
  return findings.length > 0 ? 'error' : 'passed'
}
