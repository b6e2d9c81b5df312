import { parseJson } from '@drover/contracts/json'

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })

export function count(value: number): string {
  return compact.format(value)
}

/** A whole number in full, such as "1,200". */
export function integer(value: number): string {
  return value.toLocaleString('en')
}

export function duration(ms: number): string {
  const tenths = (unit: number): number => Math.round((10 * ms) / unit) / 10
  if (ms < 1000) return `${Math.round(ms)} ms`
  if (ms < 120_000) return `${tenths(1000)} s`
  if (ms < 7_200_000) return `${Math.round(ms / 60_000)} min`
  return ms < 172_800_000 ? `${tenths(3_600_000)} h` : `${tenths(86_400_000)} days`
}

export function dollars(cost: number): string {
  if (cost > 0 && cost < 0.00005) return '<$0.0001'
  const digits = cost > 0 && cost < 0.1 ? 4 : 2
  return `$${cost.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits })}`
}

export function bytes(size: number): string {
  const units = ['B', 'KB', 'MB', 'GB', 'TB']
  const power = Math.min(Math.floor(Math.log2(Math.max(size, 1)) / 10), units.length - 1)
  return `${Number((size / 1024 ** power).toFixed(1))} ${units[power]}`
}

/** A model may write invalid JSON, so this must not throw. */
export function parsed(json: string): unknown {
  try {
    return parseJson(json)
  } catch {
    return json
  }
}

/** Such as "1 file" or "1,200 files". */
export function plural(amount: number, noun: string): string {
  return `${integer(amount)} ${noun}${amount === 1 ? '' : 's'}`
}
