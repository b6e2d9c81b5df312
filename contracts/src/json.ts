/**
 * JSON that preserves numbers exactly. `JSON.parse` reads the id 7301234567890123457 as
 * 7301234567890124000, which names a different record. This file has no imports, so that the SDK
 * can use it in a browser.
 */

/** A fraction below this keeps at least six decimal places as a JavaScript number. */
const MAX_ROUNDED = 2 ** 32

/** A JSON number that a double cannot hold. `String`, `BigInt` and `JSON.stringify` preserve it. */
export class ExactNumber {
  /** The number as it was written. */
  readonly source: string

  constructor(source: string) {
    this.source = source
  }

  /** True for a long fraction such as 3.141592653589793238, which is safe to round. */
  get isRoundable(): boolean {
    const size = Math.abs(Number(this.source))
    return size > 0 && size < MAX_ROUNDED
  }

  /**
   * An integer converts to a bigint. So it compares exactly, and arithmetic that mixes it with a
   * number throws instead of rounding.
   */
  valueOf(): bigint | number {
    return bigintOf(this.source) ?? Number(this.source)
  }

  toString(): string {
    return this.source
  }

  toJSON(): unknown {
    return JSON.rawJSON(this.source)
  }
}

/**
 * Splits a number into `digits` × 10 ** `exponent`, with no leading or trailing zeros in `digits`.
 * Equal values give equal parts.
 */
function partsOf(source: string): { sign: string; digits: string; exponent: number } {
  const [, sign = '', whole = '', fraction = '', power = '0'] =
    /^(-?)(\d*)\.?(\d*)(?:e(.+))?/i.exec(source) ?? []
  const all = (whole + fraction).replace(/^0+/, '')
  let end = all.length
  while (all[end - 1] === '0') end--
  return {
    sign,
    digits: all.slice(0, end),
    exponent: end === 0 ? 0 : Number(power) - fraction.length + all.length - end,
  }
}

/**
 * Converts an integer to a bigint. Returns undefined for a fraction, and for a number beyond the
 * range of a double, which could be slow to convert.
 */
export function bigintOf(source: string): bigint | undefined {
  const { sign, digits, exponent } = partsOf(source)
  if (exponent < 0 || !Number.isFinite(Number(source))) return undefined
  return BigInt(sign + (digits || '0')) * 10n ** BigInt(exponent)
}

/** Whether a round trip through `JSON.parse` and `JSON.stringify` changes the number's value. */
function wouldChange(source: string): boolean {
  const printed = String(Number(source))
  if (printed === source) return false
  const [before, after] = [partsOf(source), partsOf(printed)]
  return before.digits !== after.digits || before.exponent !== after.exponent
}

/** The index of the first quote at or after `from` that no backslash escapes. */
function nextQuote(text: string, from: number): number {
  for (let at = text.indexOf('"', from); at >= 0; at = text.indexOf('"', at + 1)) {
    let escapes = 0
    while (text[at - escapes - 1] === '\\') escapes++
    if (escapes % 2 === 0) return at
  }
  return text.length
}

/** Matches numbers with more than 15 digits or a three-digit exponent. A double holds any other. */
const LONG_NUMBER = /[:,[]\s*(-?\d(?:[\d.]{15}|[\d.]{0,14}[eE][+-]?\d{3})[\d.eE+-]*)/g

/**
 * Finds the first number in valid JSON text that would change and that satisfies `matches`.
 * Ordinary text costs one regex search.
 */
function findExact(
  text: string,
  matches?: (number: ExactNumber) => boolean,
): ExactNumber | undefined {
  const json = /^\s*[\d-]/.test(text) ? `[${text}]` : text
  let stringStart: number | undefined
  let stringEnd = 0
  LONG_NUMBER.lastIndex = 0
  for (let found = LONG_NUMBER.exec(json); found; found = LONG_NUMBER.exec(json)) {
    const number = new ExactNumber(found[1] ?? '')
    if (!wouldChange(number.source)) continue
    stringStart ??= nextQuote(json, 0)
    while (stringStart < found.index) {
      stringEnd = nextQuote(json, stringStart + 1) + 1
      stringStart = nextQuote(json, stringEnd)
    }
    if (found.index < stringEnd) LONG_NUMBER.lastIndex = stringEnd
    else if (!matches || matches(number)) return number
  }
  return undefined
}

/** Whether `JSON.parse` would change a number in this text. */
export function hasExactNumber(json: string): boolean {
  return findExact(json) !== undefined
}

/**
 * The reason to refuse a caller's JSON, if `JSON.parse` would change one of its numbers. Rounding a
 * long fraction is allowed.
 */
export function numberProblem(json: string): string | undefined {
  const number = findExact(json, ({ isRoundable }) => !isRoundable)
  return (
    number &&
    `the number ${number.source.slice(0, 60)} would be changed to ${Number(number.source)}. Send it as a string`
  )
}

/** `JSON.parse`, except that a number which it would change becomes an `ExactNumber`. */
export function parseJson<Value = unknown>(json: string): Value {
  const value: Value = JSON.parse(json)
  if (!hasExactNumber(json)) return value
  // A browser that does not give the source text gets plain numbers.
  return JSON.parse(json, (_, item: unknown, { source } = {}) =>
    typeof item === 'number' && source && wouldChange(source) ? new ExactNumber(source) : item,
  )
}

/** `JSON.stringify`, except that a bigint is written as a number. */
export function stringifyJson(value: unknown): string {
  try {
    return JSON.stringify(value)
  } catch {
    // A replacer is several times slower, so it is used only when needed. Any other error is thrown again.
    return JSON.stringify(value, (_, item: unknown) =>
      typeof item === 'bigint' ? JSON.rawJSON(`${item}`) : item,
    )
  }
}

/** Whether the value is a JSON object, and not an array or an `ExactNumber`. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return Boolean(value) && Object.getPrototypeOf(value) === Object.prototype
}

/** The keys and indexes that lead to a value inside JSON. */
export type JsonPath = readonly PropertyKey[]

/**
 * Applies a function to every value except arrays and plain objects. Only the containers that
 * change are copied.
 */
export function mapLeaves(
  value: unknown,
  change: (leaf: unknown, path: JsonPath) => unknown,
  path: JsonPath = [],
): unknown {
  const isList = Array.isArray(value)
  if (!isList && !isPlainObject(value)) return change(value, path)
  const before = Object.entries(value as object)
  const after = before.map(
    ([key, item]) => [key, mapLeaves(item, change, [...path, isList ? Number(key) : key])] as const,
  )
  if (after.every(([, item], index) => Object.is(item, before[index]?.[1]))) return value
  return isList ? after.map(([, item]) => item) : Object.fromEntries(after)
}

/**
 * Converts exact numbers to plain ones, for a JSON Schema validator. Consecutive long ids would
 * round to the same double and fail `uniqueItems`, so each gets a different nearby value.
 */
export function roundNumbers(value: unknown): unknown {
  const standIns = new Map<string, number>()
  const taken = new Set<number>()
  let shifts = 0
  return mapLeaves(value, (leaf) => {
    if (!(leaf instanceof ExactNumber)) return leaf
    const nearest = Number(leaf.source)
    if (Math.abs(nearest) < MAX_ROUNDED || !Number.isFinite(nearest)) return nearest
    let standIn = standIns.get(leaf.source) ?? nearest
    while (!standIns.has(leaf.source) && taken.has(standIn))
      standIn = nearest * (1 - ++shifts * Number.EPSILON)
    standIns.set(leaf.source, standIn)
    taken.add(standIn)
    return standIn
  })
}

/** Rounds long fractions to plain numbers. Any other `ExactNumber` is kept. */
export function roundFractions(value: unknown): unknown {
  return mapLeaves(value, (leaf) =>
    leaf instanceof ExactNumber && leaf.isRoundable ? Number(leaf.source) : leaf,
  )
}
