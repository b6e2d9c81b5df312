/**
 * JSON whose numbers never change. `JSON.parse` reads the id 7301234567890123457 as 7301234567890124000, which is
 * another record. This file imports nothing, so that the SDK can use it in a browser.
 */

/** A fraction below this keeps at least six decimal places as a JavaScript number. */
const MAX_ROUNDED = 2 ** 32

/** A JSON number that a JavaScript number would change. `String`, `BigInt` and `JSON.stringify` give it exactly. */
export class ExactNumber {
  /** The number as it was written. */
  readonly source: string

  constructor(source: string) {
    this.source = source
  }

  /** True for a long fraction such as 3.141592653589793238, which any program would round. It has not lost its meaning. */
  get isRoundable(): boolean {
    const size = Math.abs(Number(this.source))
    return size > 0 && size < MAX_ROUNDED
  }

  /** A whole number gives a bigint, so it compares exactly, and arithmetic with a number throws instead of rounding. */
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

/** A number as `digits` × 10 ** `exponent`, with no zero at either end of `digits`. Equal values give equal parts. */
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

/** Undefined for a fraction, and for a number past the range of a double, which could take long to convert. */
export function bigintOf(source: string): bigint | undefined {
  const { sign, digits, exponent } = partsOf(source)
  if (exponent < 0 || !Number.isFinite(Number(source))) return undefined
  return BigInt(sign + (digits || '0')) * 10n ** BigInt(exponent)
}

/** Whether the number comes back with another value from `JSON.parse` and `JSON.stringify`. */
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

/** A double holds any number of 15 digits whose exponent has two, so only a longer one is looked at. */
const LONG_NUMBER = /[:,[]\s*(-?\d(?:[\d.]{15}|[\d.]{0,14}[eE][+-]?\d{3})[\d.eE+-]*)/g

/** The first number in valid JSON text that would change, and that `matches`. Ordinary text costs one search. */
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

/** Why a caller's valid JSON is refused, if `JSON.parse` would change a number in it by more than rounding a long fraction. */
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

export type JsonPath = readonly PropertyKey[]

/** Replaces all but arrays and plain objects. It copies only the containers in which something changed. */
export function mapLeaves(
  value: unknown,
  change: (leaf: unknown, path: JsonPath) => unknown,
  path: JsonPath = [],
): unknown {
  const isList = Array.isArray(value)
  if (!isList && !(value && Object.getPrototypeOf(value) === Object.prototype))
    return change(value, path)
  const before = Object.entries(value as object)
  const after = before.map(
    ([key, item]) => [key, mapLeaves(item, change, [...path, isList ? Number(key) : key])] as const,
  )
  if (after.every(([, item], index) => Object.is(item, before[index]?.[1]))) return value
  return isList ? after.map(([, item]) => item) : Object.fromEntries(after)
}

/**
 * With plain numbers only, for a JSON Schema validator. Consecutive long ids round to one double, so each gets another
 * close by, or they would fail `uniqueItems`.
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

/** With long fractions as plain numbers. Any other `ExactNumber` stays. */
export function roundFractions(value: unknown): unknown {
  return mapLeaves(value, (leaf) =>
    leaf instanceof ExactNumber && leaf.isRoundable ? Number(leaf.source) : leaf,
  )
}
