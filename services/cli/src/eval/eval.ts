/** `drover eval`: chooses a deployment and sessions, has them tried, and reports. */
import { createWriteStream, mkdirSync, writeFileSync } from 'node:fs'
import { constants } from 'node:os'
import { dirname } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { Drover } from '@drover/client'
import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import { AgentRef } from '@drover/contracts/ids'
import type { SessionQuery } from '@drover/contracts/sessions'
import { plain } from '../format.ts'
import type { TreeOptions } from '../options.ts'
import { asDroverError, remotely } from '../remote/connect.ts'
import { evaluate } from './evaluate.ts'
import { jsonReport, junitReport } from './file-reports.ts'
import { Journal } from './journal.ts'
import { JUDGE_AGENT, publishJudge } from './judge.ts'
import { ProgressLine } from './progress-line.ts'
import { type FailOn, findingsOf, type SessionResult } from './results.ts'
import { exportsIn, findSessions, type Source, stampOf } from './sources.ts'
import { Spending } from './spending.ts'
import { readSuite, type Suite } from './suite.ts'
import { exitCodeOf, type Report, summarise } from './summary.ts'
import { textReport } from './text-report.ts'

export interface EvalOptions extends TreeOptions, Omit<SessionQuery, 'q' | 'after'> {
  /** Whether to run the services in this process, from the profile and the patches. */
  isLocal: boolean
  url?: string
  session?: string[]
  recordedBy?: string
  words?: string
  checks?: string
  repeat: number
  maxCost?: number
  concurrency: number
  failOn: FailOn
  restart?: boolean
  json?: boolean
  junit?: string
}

/** Sessions that are named, or else a query. */
type Selection = Source[] | { query: Partial<SessionQuery>; limit: number }

function selectionOf(paths: string[], options: EvalOptions): Selection {
  const { recordedBy, owner, state, search, words: q, metadata, reason, from, to } = options
  const query = { agent: recordedBy, owner, state, search, q, metadata, reason, from, to }
  const hasFilter = Object.values(query).some((value) => value !== undefined)
  const named: Source[] = [
    ...[...new Set(paths.flatMap(exportsIn))].map((file) => ({ file })),
    ...[...new Set(options.session)].map((session) => ({ session })),
  ]
  if (named.length > 0 && hasFilter)
    throw new DroverError('INVALID_REQUEST', 'name sessions and files, or give filters. Not both')
  if (named.length > 0) return named
  if (!hasFilter && !options.agent)
    throw new DroverError(
      'INVALID_REQUEST',
      'choose sessions: give exported files, --session, --agent, or a filter such as --from',
    )
  if (!hasFilter) query.agent = options.agent?.split('@')[0]
  return { query, limit: options.limit }
}

/** Aborts with the name of the first signal. A second one exits at once. */
function interruption(): AbortSignal {
  const controller = new AbortController()
  for (const name of ['SIGINT', 'SIGTERM'] as const)
    process.on(name, () =>
      controller.signal.aborted ? process.exit(exitCodeFor(name)) : controller.abort(name),
    )
  return controller.signal
}

const exitCodeFor = (signal: NodeJS.Signals): number => 128 + constants.signals[signal]

async function assertAgentExists(drover: Drover, ref: string): Promise<void> {
  const [name, version] = ref.split('@')
  const agents = await drover.agents()
  const found = agents.find((agent) => agent.name === name)
  if (found && Number(version ?? 0) <= (found.version ?? 0)) return
  const known = agents.map((agent) => agent.name + (agent.version ? `@${agent.version}` : ''))
  throw new DroverError(
    'AGENT_NOT_FOUND',
    `there is no agent "${ref}". There are: ${known.join(', ')}`,
  )
}

async function writeReports(report: Report, { json, junit }: EvalOptions): Promise<void> {
  if (junit) await pipeline(junitReport(report), createWriteStream(junit))
  await pipeline(json ? jsonReport(report) : textReport(report), process.stdout, { end: false })
}

async function runOn(
  drover: Drover,
  { journal, suite, selection }: { journal: Journal; suite: Suite; selection: Selection },
  options: EvalOptions,
): Promise<number> {
  const { agent, repeat, concurrency, failOn } = options
  if (agent) await assertAgentExists(drover, agent)
  const { checks } = suite
  const hasRubric = checks.some((check) => 'rubric' in check)
  const judge = hasRubric ? await publishJudge(drover, suite.judge) : JUDGE_AGENT
  const sources = await journal.sources(async () =>
    Array.isArray(selection) ? selection : findSessions(drover, selection.query, selection.limit),
  )

  const spending = new Spending(options.maxCost)
  const progress = new ProgressLine(sources.length, spending)
  const onResult = ({ error, turns }: SessionResult): void =>
    progress.count(!error && turns.every((turn) => findingsOf(turn, failOn).length === 0))
  for (const result of journal.results()) {
    onResult(result)
    spending.settle({ usage: result.spent })
  }
  if (progress.done > 0)
    console.error(
      `drover: resuming after ${progress.done} of ${sources.length} sessions. --restart starts again`,
    )

  const signal = interruption()
  const setting = { drover, agent, repeat, checks, judge, signal }
  const run = { sources, journal, spending, concurrency, onResult }
  const reason = await evaluate({ ...setting, ...run }).finally(() => progress.finish())

  const place = `stopped after ${progress.done} of ${sources.length} sessions`
  const stopped = reason && `${place}: ${reason}. Run the command again to resume`
  const results = () => journal.results()
  const summary = summarise(results(), suite, { repeat, failOn, stopped, spent: spending.usage })
  await writeReports({ summary, failOn, results }, options)
  if (!stopped) journal.remove()
  return stopped && signal.aborted ? exitCodeFor(signal.reason) : exitCodeOf(summary)
}

/** Resolves with the exit code. */
export async function runEval(paths: string[], options: EvalOptions): Promise<number> {
  const { agent, repeat, junit } = options
  parseOrThrow(AgentRef.optional(), agent, 'INVALID_REQUEST', '--agent')
  if (junit) {
    // A bad path is found before anything is spent, and no earlier report outlives a failed start.
    mkdirSync(dirname(junit), { recursive: true })
    writeFileSync(junit, '')
  }
  const selection = selectionOf(paths, options)
  const suite = options.checks ? readSuite(options.checks) : { checks: [], problems: [] }
  for (const problem of suite.problems) console.error(plain(`drover: ${problem}`))
  const chosen = Array.isArray(selection) ? selection.map(stampOf) : selection
  const open = (deployment: unknown): Journal =>
    new Journal([deployment, chosen, agent, repeat, suite], options)

  if (options.isLocal) {
    const [{ onLane }, { requireServices, treeOf }] = await Promise.all([
      import('./lane.ts'),
      import('../tree.ts'),
    ])
    const tree = treeOf(options)
    requireServices(tree, ['api'], options)
    const journal = open(tree.rows)
    // A resumed eval has the same lane, whose services finish the reruns that it had started.
    return onLane(`eval-${journal.id}`, tree, (drover) =>
      runOn(drover, { journal, suite, selection }, options).catch(asDroverError),
    )
  }
  return remotely(options, async ({ drover }) => {
    const agents = (await drover.agents()).filter(({ name }) =>
      agent ? name === agent : name !== JUDGE_AGENT,
    )
    const journal = open([options.url ?? process.env.DROVER_URL, await drover.me(), agents])
    return runOn(drover, { journal, suite, selection }, options)
  })
}
