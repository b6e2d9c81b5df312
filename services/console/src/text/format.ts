import { ExactNumber, parseJson } from '@drover/contracts/json'

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })

export function count(value: number): string {
  return compact.format(value)
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`
  if (ms < 120_000) return `${(ms / 1000).toFixed(1)} s`
  return ms < 7_200_000 ? `${Math.round(ms / 60_000)} min` : `${(ms / 3_600_000).toFixed(1)} h`
}

export function ago(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000)
  if (minutes < 1) return 'now'
  if (minutes < 60) return `${minutes} min ago`
  return minutes < 1440 ? `${Math.floor(minutes / 60)} h ago` : new Date(time).toLocaleDateString()
}

export function dollars(cost: number): string {
  return `$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`
}

export function bytes(size: number): string {
  return size < 1024
    ? `${size} B`
    : size < 1024 ** 2
      ? `${(size / 1024).toFixed(1)} KB`
      : `${(size / 1024 ** 2).toFixed(1)} MB`
}

/** A model may write invalid JSON, so this must not throw. */
export function parsed(json: string): unknown {
  try {
    return parseJson(json)
  } catch {
    return json
  }
}

/**
 * Summarises a call's arguments as their first string, which is usually the command or the path.
 */
export function gist(json: string): string {
  const firstText = (value: unknown, depth: number): string | undefined => {
    if (typeof value !== 'object' || value === null || value instanceof ExactNumber || depth === 0)
      return typeof value === 'string' ? value : undefined
    return Object.values(value)
      .map((item) => firstText(item, depth - 1))
      .find(Boolean)
  }
  return (firstText(parsed(json), 3) ?? (json === '{}' ? '' : json)).slice(0, 200)
}
