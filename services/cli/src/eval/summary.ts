import type { Usage } from '@drover/contracts/llm'
import type { TurnReport, Verdict } from '@drover/contracts/reruns'
import { addUsage, NO_USAGE } from '@drover/session/usage'
import {
  type CheckResult,
  type FailOn,
  findingsOf,
  type SessionResult,
  statusOf,
  variantsOf,
  verdictOf,
} from './results.ts'
import type { Suite } from './suite.ts'

export interface Totals {
  calls: number
  steps: number
  ms: number
  usage: Usage
}

type Tally = Record<CheckResult['status'], number>

export interface Summary {
  sessions: number
  repeat: number
  turns: Tally
  verdicts: Record<Verdict, number>
  /** The turns whose repeats differ from each other. */
  varied: number
  checks: { name: string; line: number; modelJudged: boolean; old: Tally; new: Tally }[]
  old: Totals
  /** The sum of all repeats. */
  new: Totals
  /** What the eval used, with judging. */
  spent: Usage
  /** Whatever makes the eval incomplete: a wrong check, a damaged export or an early stop. */
  problems: string[]
}

/** A summary, and the results that it comes from. Each call of `results` reads them again. */
export interface Report {
  summary: Summary
  failOn: FailOn
  results(): Iterable<SessionResult>
}

const tally = (): Tally => ({ passed: 0, failed: 0, error: 0 })
const totals = (): Totals => ({ calls: 0, steps: 0, ms: 0, usage: NO_USAGE })

function addPlay(sum: Totals, { calls, steps, ms, usage }: TurnReport): void {
  sum.calls += calls.length
  sum.steps += steps
  sum.ms += ms
  sum.usage = addUsage(sum.usage, usage)
}

export function summarise(
  results: Iterable<SessionResult>,
  suite: Suite,
  {
    repeat,
    spent,
    failOn,
    stopped,
  }: Pick<Summary, 'repeat' | 'spent'> & { failOn: FailOn; stopped?: string },
): Summary {
  const summary: Summary = {
    sessions: 0,
    repeat,
    turns: tally(),
    verdicts: { same: 0, changed: 0, diverged: 0 },
    varied: 0,
    checks: suite.checks.map((check) => {
      const { name, line } = check
      return { name, line, modelJudged: 'rubric' in check, old: tally(), new: tally() }
    }),
    old: totals(),
    new: totals(),
    spent,
    problems: [...suite.problems],
  }
  const count = (side: 'old' | 'new', { name, line, status }: CheckResult): void => {
    for (const check of summary.checks)
      if (check.line === line && check.name === name) check[side][status]++
  }
  for (const { source, error, turns } of results) {
    summary.sessions++
    if (error) summary.problems.push(`${source}: ${error}`)
    for (const turn of turns) {
      summary.turns[statusOf(findingsOf(turn, failOn))]++
      summary.verdicts[verdictOf(turn)]++
      if (variantsOf(turn) > 1) summary.varied++
      for (const side of ['old', 'new'] as const) {
        for (const play of [turn[side]].flat()) {
          addPlay(summary[side], play)
          for (const check of play.checks) count(side, check)
        }
      }
    }
  }
  // An eval or a check that tested nothing must not look like one that passed.
  if (stopped) summary.problems.push(stopped)
  else if (sizeOf(summary.turns) === 0) summary.problems.push('no turn was rerun')
  else
    for (const { line } of summary.checks.filter((check) => sizeOf(check.new) === 0))
      summary.problems.push(`${suite.file}: line ${line}: its "when" matches no turn`)
  return summary
}

export const sizeOf = ({ passed, failed, error }: Tally): number => passed + failed + error

/** 1 if a turn failed, or else 2 if anything could not be run. */
export function exitCodeOf({ turns, problems }: Summary): number {
  if (turns.failed > 0) return 1
  return turns.error > 0 || problems.length > 0 ? 2 : 0
}
