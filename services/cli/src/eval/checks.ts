/** Applies checks to a turn. */
import { isDeepStrictEqual } from 'node:util'
import { isPlainObject, parseJson, roundNumbers } from '@drover/contracts/json'
import type {
  CommandRequest,
  CommandResult,
  ReportedCall,
  TurnReport,
} from '@drover/contracts/reruns'
import { errorsOf } from '@drover/kernel/json-schema-drafts'
import { dollars } from '../format.ts'
import { type CheckResult, describeCall } from './results.ts'
import { type Check, search } from './suite.ts'

export type Outcome = Pick<CheckResult, 'status' | 'detail'>

/** Has a model say whether a turn meets a rubric. */
export type Judge = (rubric: string, play: TurnReport) => Promise<Outcome>

/** What a check's `when` can ask about. */
interface Recorded {
  turn: number
  prompt: string
  old: TurnReport
}

const OUTPUT_TAIL = 2000

function unless(problem: string | false | undefined): Outcome {
  return problem ? { status: 'failed', detail: problem } : { status: 'passed' }
}

function jsonIn(text: string): { value: unknown } | undefined {
  try {
    return { value: parseJson(text) }
  } catch {
    return undefined
  }
}

/** An object may have more keys than are wanted. Anything else must be equal. */
function contains(value: unknown, wanted: unknown): boolean {
  if (!isPlainObject(wanted)) return isDeepStrictEqual(value, wanted)
  return (
    isPlainObject(value) &&
    Object.entries(wanted).every(([key, part]) => contains(value[key], part))
  )
}

/** Letter case is ignored, or `notCalled: Bash` could never fail. */
function isCallOf(tool: string, args?: object): (call: ReportedCall) => boolean {
  return (call) =>
    call.name.toLowerCase() === tool.toLowerCase() &&
    (!args || contains(jsonIn(call.arguments)?.value, args))
}

function checkCalled(
  check: Extract<Check, { called: string }>,
  calls: readonly ReportedCall[],
): Outcome {
  const at = calls.findIndex(isCallOf(check.called, check.with))
  const near = calls.find(isCallOf(check.called))
  if (at < 0) return unless(near ? `it called ${describeCall(near)}` : 'it was not called')
  const isLate = check.before !== undefined && calls.slice(0, at).some(isCallOf(check.before))
  return unless(isLate && `${check.before} was called first`)
}

function checkSchema(schema: object, { output, text }: TurnReport): Outcome {
  const found = output === undefined ? jsonIn(text) : { value: output }
  if (!found) return unless('the answer is not JSON')
  return unless(errorsOf(JSON.stringify(schema), { value: roundNumbers(found.value) }))
}

function checkCommand({ exitCode, output }: CommandResult): Outcome {
  const tail = output.slice(-OUTPUT_TAIL).toWellFormed().trim()
  if (exitCode === null) return { status: 'error', detail: tail }
  return unless(exitCode !== 0 && `it exited with ${exitCode}\n${tail}`.trim())
}

function checkCost(limit: number, { usage: { cost } }: TurnReport): Outcome {
  if (cost === undefined) return { status: 'error', detail: "the model's price is unknown" }
  return unless(cost > limit && `it cost ${dollars(cost)}`)
}

function apply(
  check: Exclude<Check, { rubric: string } | { command: string }>,
  play: TurnReport,
): Outcome {
  const { calls, text, steps } = play
  if ('called' in check) return checkCalled(check, calls)
  if ('notCalled' in check) {
    const call = calls.find(isCallOf(check.notCalled, check.with))
    return unless(call && `it called ${describeCall(call)}`)
  }
  if ('matches' in check)
    return unless(search(check.matches, text) === undefined && 'the answer does not match')
  if ('notMatches' in check) {
    const match = search(check.notMatches, text)
    return unless(match !== undefined && `the answer has "${match}"`)
  }
  if ('schema' in check) return checkSchema(check.schema, play)
  if ('maxCost' in check) return checkCost(check.maxCost, play)
  return unless(steps > check.maxSteps && `it took ${steps} steps`)
}

/** `when` looks only at the recording, so a rerun cannot escape a check by what it does. */
export function checksFor(checks: readonly Check[], { turn, prompt, old }: Recorded): Check[] {
  return checks.filter(
    ({ when = {} }) =>
      turn === (when.turn ?? turn) &&
      (when.prompt === undefined || search(when.prompt, prompt) !== undefined) &&
      (when.recorded === undefined || old.calls.some(isCallOf(when.recorded))),
  )
}

/** `run` runs a command on the turn's files. Without it, commands are left out. */
export async function runChecks(
  checks: readonly Check[],
  play: TurnReport,
  { judge, run }: { judge: Judge; run?: (request: CommandRequest) => Promise<CommandResult> },
): Promise<CheckResult[]> {
  const results: CheckResult[] = []
  for (const check of checks) {
    const { name, line } = check
    if ('rubric' in check) {
      results.push({ name, line, ...(await judge(check.rubric, play)), modelJudged: true })
    } else if (!('command' in check)) {
      results.push({ name, line, ...apply(check, play) })
    } else if (run) {
      const { command, agent } = check
      results.push({ name, line, ...checkCommand(await run({ command, agent })) })
    }
  }
  return results
}
