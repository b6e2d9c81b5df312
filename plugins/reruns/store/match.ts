/** Decides what becomes of a rerun's call. It is pure, so a repeated delivery decides alike. */
import type { ChangeCause, TreeId } from '@drover/contracts/workspaces'
import type { Moment } from '@drover/plugin/store'
import type { AskedCall } from '../methods.ts'
import type { TurnCall } from './turn.ts'

/** A change to the recording's files. `seq` is set if the recorded session itself logged it. */
export interface Change {
  seq: number | null
  time: string
  after: TreeId
  cause: ChangeCause
}

/** The files of a recorded turn. */
export interface RecordedFiles {
  /** The tree at the start of the turn, and then after each change. */
  trees: TreeId[]
  changes: Change[]
  /** Whether `setup` had run before the turn. */
  prepared: boolean
}

/** A recorded call that has a result. Its numbers are positions in `RecordedFiles.trees`. */
export interface Answer {
  result: Moment
  edit?: string
  /** The files as the calls before it left them. */
  from: number
  /** The files at its result. */
  to: number
  /** The files at the last result of a call that ran beside it. A rerun may get those first. */
  latest: number
}

/** The recorded calls by key, oldest first. */
export function answersOf(
  calls: Iterable<TurnCall>,
  changes: readonly Change[] = [],
): Map<string, Answer[]> {
  const positionAt = (moment: Moment): number =>
    1 +
    changes.findLastIndex(({ seq, time }) =>
      seq === null ? time <= moment.time : seq <= moment.seq,
    )
  const answered = [...calls].flatMap(({ result, started = 0, ...call }) =>
    result ? { ...call, started, result, to: positionAt(result) } : [],
  )
  const answers = new Map<string, Answer[]>()
  for (const { key, started, result, edit, to } of answered) {
    const answer = { result, edit, from: 0, to, latest: to }
    if (changes.length > 0)
      for (const other of answered) {
        if (other.result.seq < started) answer.from = Math.max(answer.from, other.to)
        else if (other.started < result.seq) answer.latest = Math.max(answer.latest, other.to)
      }
    answers.set(key, [...(answers.get(key) ?? []), answer])
  }
  return answers
}

/** What to do with a call. With `tree`, the workspace first moves to that tree. */
export type Ruling =
  | { kind: 'answer'; answer: Answer; tree?: TreeId }
  | { kind: 'run'; tree?: TreeId }
  | { kind: 'diverge'; reason: string }

/** A call, and the state of the rerun that makes it. */
export interface Situation extends Pick<AskedCall, 'usesWorkspace' | 'mayRun' | 'hasSetup'> {
  /** The recorded calls with the same name and arguments. */
  answers: readonly Answer[]
  /** How many times the rerun has made the same call before. */
  repeats: number
  /** Undefined if the recording has none, as in an import. */
  files: RecordedFiles | undefined
  /** The rerun's files now. */
  tree: TreeId
}

/** The nth time that a rerun makes a call, it gets the nth recorded result, or else the last. */
export function rule(situation: Situation): Ruling {
  const { answers, repeats, files, tree, usesWorkspace, mayRun } = situation
  const answer = answers[repeats] ?? (mayRun && files ? undefined : answers.at(-1))
  if (!answer) return runOr('The recording has no such call', situation)
  if (!files) return { kind: 'answer', answer }

  const { from, to, latest } = answer
  const at = files.trees.lastIndexOf(tree, latest)
  if (at >= from) return { kind: 'answer', answer, tree: files.trees[Math.max(at, to)] }
  const wrote = files.changes
    .slice(from, to)
    .some(({ cause }) => cause === 'call' || cause === 'merge')
  if (!usesWorkspace && !wrote) return { kind: 'answer', answer }
  return runOr('The recording has this call only with other files', situation)
}

function runOr(why: string, { files, tree, usesWorkspace, mayRun, hasSetup }: Situation): Ruling {
  const diverge = (and: string): Ruling => ({ kind: 'diverge', reason: `${why}, and ${and}.` })
  if (!mayRun) return diverge('the call could reach beyond the workspace')
  if (!usesWorkspace) return { kind: 'run' }
  if (!files) return diverge('it has no files to run the call on')
  if (!hasSetup || files.prepared) return { kind: 'run' }
  const setup = 1 + files.changes.findIndex(({ cause }) => cause === 'setup')
  if (setup === 0) return diverge("the call needs the agent's setup, which a rerun never runs")
  const isBefore = files.trees.slice(0, setup).includes(tree)
  return { kind: 'run', tree: isBefore ? files.trees[setup] : undefined }
}
