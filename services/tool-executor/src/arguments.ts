import { nestsWithin } from '@drover/contracts/content'
import { describeIssues, messageOf } from '@drover/contracts/errors'
import {
  bigintOf,
  ExactNumber,
  hasExactNumber,
  type JsonPath,
  mapLeaves,
  roundFractions,
} from '@drover/contracts/json'
import { type ToolDefinition, ToolError } from '@drover/plugin'
import { z } from 'zod'
import { correctSlips, eachIssue, parseWritten } from './arguments-meant.ts'

type Checked =
  | { data: unknown; problem?: undefined }
  | { problem: string; issues: readonly z.core.$ZodIssue[]; isInexact?: boolean }

/** A correction can uncover another slip, such as a `null` in a list that came as a string. */
const MAX_CORRECTIONS = 6

const ADVICE =
  'If it is an id or must be exact, do not round it: send it as a string if the field takes one, or else say that this tool ' +
  'cannot take it. Otherwise, round it to 15 significant digits.'

/** The types that `z.json()` expects. It accepts any JSON, but not an `ExactNumber`. */
const ANY_JSON = new Set(['string', 'number', 'boolean', 'null', 'array', 'record'])

const nameOf = (path: JsonPath): string => z.core.toDotPath(path) || 'the value'

/** The types that the schema expected at each path that failed, over all branches of its unions. */
function wantedTypes(issues: readonly z.core.$ZodIssue[]): Map<string, Set<string>> {
  const wanted = new Map<string, Set<string>>()
  for (const [issue, path] of eachIssue(issues)) {
    const types = wanted.get(nameOf(path)) ?? new Set()
    wanted.set(nameOf(path), issue.code === 'invalid_type' ? types.add(issue.expected) : types)
  }
  return wanted
}

/** The message leaves out the rounded number, because a model would be tempted to send it. */
function tooManyDigits({ source }: ExactNumber, name: string): string {
  return `${name}: a JavaScript number cannot hold ${source.slice(0, 60)} exactly`
}

/**
 * Validates a value, converting each number to the form that the schema accepts: a bigint, an
 * `ExactNumber` where any JSON is allowed, or a plain number if that only rounds a long fraction.
 * The schema's validation issues show which form it expects.
 */
export function conform(schema: z.ZodType, value: unknown): Checked {
  const { success, data, error } = schema.safeParse(value)
  if (success) return { data }
  const wanted = wantedTypes(error.issues)
  const passedThrough = new Map<string, ExactNumber>()
  let problem: string | undefined
  const converted = mapLeaves(value, (leaf, path) => {
    const types =
      (typeof leaf === 'number' || leaf instanceof ExactNumber) && wanted.get(nameOf(path))
    if (!types) return leaf
    const whole = types.has('bigint') ? bigintOf(String(leaf)) : undefined
    if (whole !== undefined || !(leaf instanceof ExactNumber)) return whole ?? leaf
    if (types.isSupersetOf(ANY_JSON)) passedThrough.set(nameOf(path), leaf)
    else if (!leaf.isRoundable) {
      problem ??= tooManyDigits(leaf, nameOf(path))
      return leaf
    }
    return Number(leaf.source)
  })
  // A schema that restructures a value before checking it reports paths that the value lacks.
  const next = converted === value ? roundFractions(value) : converted
  if (next === value)
    return {
      problem: problem ?? describeIssues(error),
      issues: error.issues,
      isInexact: problem !== undefined,
    }
  const checked = conform(schema, next)
  if (checked.problem !== undefined || passedThrough.size === 0) return checked
  return {
    data: mapLeaves(checked.data, (leaf, path) => unround(leaf, passedThrough.get(nameOf(path)))),
  }
}

function unround(leaf: unknown, original: unknown): unknown {
  return original instanceof ExactNumber && leaf === Number(original.source) ? original : leaf
}

/** Restores each exact number of `original` that `edited` has, rounded, at the same path. */
export function restoreNumbers(edited: unknown, original: unknown): unknown {
  return mapLeaves(edited, (leaf, path) =>
    unround(
      leaf,
      path.reduce<unknown>((parent, key) => Object(parent)[key], original),
    ),
  )
}

/**
 * A schema such as `z.coerce.number()` rounds silently, so search its result for rounded numbers.
 */
function coercionProblem(value: unknown, data: unknown): string | undefined {
  const results = new Set<unknown>()
  let problem: string | undefined
  mapLeaves(data, (leaf) => results.add(leaf) && leaf)
  mapLeaves(value, (leaf, path) => {
    if (
      leaf instanceof ExactNumber &&
      !leaf.isRoundable &&
      !results.has(leaf) &&
      results.has(Number(leaf.source))
    )
      problem ??= tooManyDigits(leaf, nameOf(path))
    return leaf
  })
  return problem
}

/** Parses and validates a call's arguments, taking slips as they were meant. Throws INVALID_ARGUMENTS. */
export function parseArguments(tool: ToolDefinition, json: string): unknown {
  const invalid = (why: string): ToolError =>
    new ToolError('INVALID_ARGUMENTS', `The arguments of ${tool.name} are ${why}`)
  const call: { value: unknown } = { value: undefined }
  try {
    call.value = parseWritten(json)
  } catch (error) {
    throw invalid(`not valid JSON: ${messageOf(error)}`)
  }
  let checked: Checked
  let corrections = 0
  do {
    if (!nestsWithin(call.value)) throw invalid('nested too deeply.')
    checked = conform(tool.input, call.value)
  } while (
    checked.problem !== undefined &&
    corrections++ < MAX_CORRECTIONS &&
    correctSlips(call, checked.issues)
  )
  if (checked.problem !== undefined)
    throw invalid(`not valid: ${checked.problem}${checked.isInexact ? `. ${ADVICE}` : ''}`)
  const problem =
    (corrections > 0 || hasExactNumber(json)) && coercionProblem(call.value, checked.data)
  if (problem) throw invalid(`not valid: ${problem}. ${ADVICE}`)
  return checked.data
}

/**
 * A deep copy for a listener to change. `structuredClone` would turn an `ExactNumber` into a plain
 * object.
 */
export function copyArguments(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copyArguments)
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyArguments(item)]))
}
