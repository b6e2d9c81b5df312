/**
 * Corrects the slips that models make in a call's arguments, where only one thing can be meant. It
 * changes only values that the tool's schema has refused.
 */
import { type JsonPath, parseJson } from '@drover/contracts/json'
import type { z } from 'zod'

/** Where a refused value is. */
interface Place {
  parent: Record<PropertyKey, unknown>
  key: PropertyKey
}

/** Python's spelling of JSON's words. */
const WORDS = new Map([
  ['True', 'true'],
  ['False', 'false'],
  ['None', 'null'],
])

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"?/gs

/** Parses JSON in whose strings a model may have written line breaks and tabs as they are. */
export function parseWritten(json: string): unknown {
  try {
    return parseJson(json)
  } catch {
    const escaped = (blank: string): string => JSON.stringify(blank).slice(1, -1)
    return parseJson(json.replace(STRING, (text) => text.replace(/(?<!\\)[\n\r\t]/g, escaped)))
  }
}

/** Each issue with its whole path, over all branches of the schema's unions. */
export function* eachIssue(
  issues: readonly z.core.$ZodIssue[],
  base: JsonPath = [],
): Generator<[z.core.$ZodIssue, JsonPath]> {
  for (const issue of issues) {
    const path = [...base, ...issue.path]
    yield [issue, path]
    if (issue.code === 'invalid_union')
      for (const branch of issue.errors) yield* eachIssue(branch, path)
  }
}

function placeOf(root: unknown, path: JsonPath): Place | undefined {
  let place: Place | undefined
  let node = root
  for (const key of path) {
    if (typeof node !== 'object' || node === null || !Object.hasOwn(node, key)) return undefined
    place = { parent: node as Place['parent'], key }
    node = place.parent[key]
  }
  return place
}

/** `null` or an empty string stands for an argument that was left out. */
function omit({ parent, key }: Place): boolean {
  return (
    (parent[key] === null || parent[key] === '') && !Array.isArray(parent) && delete parent[key]
  )
}

/** A list, an object, a number or a flag was sent as JSON in a string. */
function unquote({ parent, key }: Place): boolean {
  const text = parent[key]
  if (typeof text !== 'string') return false
  try {
    const value = parseWritten(WORDS.get(text) ?? text)
    if (typeof value !== 'string') parent[key] = value
  } catch {
    // It is ordinary text.
  }
  return parent[key] !== text
}

/**
 * Corrects one kind of slip, the safest first, because that may be enough for a branch of a union.
 * `call.value` is changed in place. Returns false if there was nothing to correct.
 */
export function correctSlips(
  call: { value: unknown },
  issues: readonly z.core.$ZodIssue[],
): boolean {
  if (call.value === null) {
    call.value = {}
    return true
  }
  const places = [...eachIssue(issues, ['value'])].flatMap(([{ code }, path]) =>
    code === 'invalid_type' || code === 'invalid_value' ? (placeOf(call, path) ?? []) : [],
  )
  return [omit, unquote].some((correct) => places.filter(correct).length > 0)
}
