/** The report for a person: old and new side by side. */
import type { Usage } from '@drover/contracts/llm'
import { dollars, oneLine, table } from '../format.ts'
import {
  type Attempt,
  type Checked,
  describeCall,
  findingsOf,
  statusOf,
  type TurnResult,
  variantsOf,
  verdictOf,
} from './results.ts'
import { type Report, type Summary, sizeOf, type Totals } from './summary.ts'

const CELL = 44
const MAX_TURNS = 20
const MAX_CALLS = 12

export const costOf = ({ cost }: Usage): string => (cost === undefined ? 'unknown' : dollars(cost))

const labelOf = ({ name, modelJudged }: { name: string; modelJudged?: boolean }): string =>
  oneLine(name, CELL) + (modelJudged ? ' (model-judged)' : '')

/** `times` is how many plays `now` is the sum of. The rows give their mean. */
function figureRows(old: Omit<Totals, 'calls'>, now: Omit<Totals, 'calls'>, times = 1): string[][] {
  const figures = ({ steps, ms, usage }: typeof old, by: number): string[] => [
    `${Number((steps / by).toFixed(1))}`,
    `${Math.round(usage.inputTokens / by)} in, ${Math.round(usage.outputTokens / by)} out`,
    costOf({ ...usage, cost: usage.cost && usage.cost / by }),
    `${(ms / by / 1000).toFixed(2)} s`,
  ]
  return zip([['steps', 'tokens', 'cost', 'time'], figures(old, 1), figures(now, times)])
}

function zip(columns: string[][]): string[][] {
  const length = Math.max(...columns.map((column) => column.length))
  return Array.from({ length }, (_, row) => columns.map((column) => column[row] ?? ''))
}

function callsOf({ calls }: Checked): string[] {
  const shown = calls.slice(0, MAX_CALLS).map((call) => oneLine(describeCall(call), CELL))
  if (calls.length > MAX_CALLS) shown.push(`and ${calls.length - MAX_CALLS} more`)
  return calls.length > 0 ? shown : ['none']
}

/** Both answers, from just before the place where they first differ. */
function answersOf(old: string, now: string): string[] {
  let same = 0
  while (same < old.length && old[same] === now[same]) same++
  const from = old === now || same < CELL / 2 ? 0 : same - 10
  return [old, now].map((text) => (from ? '…' : '') + oneLine(text.slice(from), CELL))
}

/** The repeat that says the most about the turn. */
function worstOf({ new: attempts }: TurnResult): Attempt | undefined {
  return (
    attempts.find(({ checks }) => checks.some(({ status }) => status !== 'passed')) ??
    attempts.find(({ verdict }) => verdict !== 'same') ??
    attempts[0]
  )
}

export function sideBySide(turn: TurnResult): string {
  const [{ old }, now] = [turn, worstOf(turn)]
  if (!now) return ''
  const checks = now.checks.map((check) => [
    labelOf(check),
    old.checks.find(({ name, line }) => name === check.name && line === check.line)?.status ?? '-',
    check.status,
  ])
  return table([
    ['', 'OLD', 'NEW'],
    ...zip([['calls'], callsOf(old), callsOf(now)]),
    ['answer', ...answersOf(old.text, now.text)],
    ...figureRows(old, now),
    ...checks,
  ])
}

function describeVerdict(turn: TurnResult): string {
  if (turn.new.length === 1) return verdictOf(turn)
  const counts = [...Map.groupBy(turn.new, ({ verdict }) => verdict)]
  const ways = variantsOf(turn)
  const spread = ways > 1 ? `The repeats went ${ways} ways` : 'The repeats agree'
  return `${counts.map(([verdict, { length }]) => `${length} ${verdict}`).join(', ')}. ${spread}`
}

/** The turns that did not pass, and then those that passed and are not the same. */
function* turnsToShow({ results, failOn }: Report): Generator<() => string> {
  for (const passing of [false, true]) {
    for (const { source, turns } of results()) {
      for (const turn of turns) {
        const findings = findingsOf(turn, failOn)
        if (passing !== (findings.length === 0)) continue
        if (passing && turn.new.every(({ verdict }) => verdict === 'same')) continue
        yield () => {
          const title = `${statusOf(findings).toUpperCase()} ${oneLine(source)}, turn ${turn.turn}`
          const body = [
            `> ${oneLine(turn.prompt, 2 * CELL)}`,
            sideBySide(turn),
            ...findings.map(({ message }) => `! ${oneLine(message, 400)}`),
          ]
          return `${title}: ${describeVerdict(turn)}\n${body.join('\n').replace(/^/gm, '  ')}\n\n`
        }
      }
    }
  }
}

function describeSummary(summary: Summary): string {
  const { sessions, repeat, turns, verdicts, varied, old, new: now, spent, problems } = summary
  const rate = (tally: Summary['turns']): string =>
    sizeOf(tally) > 0 ? `${tally.passed} of ${sizeOf(tally)} passed` : '-'
  const totals = table([
    ['', 'OLD', repeat > 1 ? `NEW (${repeat} repeats)` : 'NEW'],
    ['calls', `${old.calls}`, `${Number((now.calls / repeat).toFixed(1))}`],
    ...figureRows(old, now, repeat),
    ...summary.checks.map((check) => [labelOf(check), rate(check.old), rate(check.new)]),
  ])
  return [
    ...(sizeOf(turns) > 0 ? [totals, ''] : []),
    `Sessions: ${sessions}. Turns: ${sizeOf(turns)}. Spent: ${costOf(spent)}.`,
    `Verdicts: ${verdicts.same} same, ${verdicts.changed} changed, ${verdicts.diverged} diverged.`,
    ...(repeat > 1 ? [`Noise: the repeats differ in ${varied} of ${sizeOf(turns)} turns.`] : []),
    `Result: ${turns.passed} passed, ${turns.failed} failed, ${turns.error} could not be checked.`,
    ...problems.map((problem) => `! ${oneLine(problem, 1000)}`),
    '',
  ].join('\n')
}

export function* textReport(report: Report): Generator<string> {
  let count = 0
  for (const describe of turnsToShow(report)) if (count++ < MAX_TURNS) yield describe()
  if (count > MAX_TURNS) yield `${count - MAX_TURNS} more turns differ. --json has them all.\n\n`
  yield describeSummary(report.summary)
}
