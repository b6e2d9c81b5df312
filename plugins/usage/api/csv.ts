import type { UsageGroup, UsageItem } from '@drover/contracts/usage'

type Value = string | number | boolean | undefined

const FIGURES: Record<string, (item: UsageItem) => Value> = {
  turns: ({ turns }) => turns,
  failures: ({ failures }) => failures,
  steps: ({ steps }) => steps,
  meanLatencyMs: ({ latencyMs }) => latencyMs?.mean,
  maxLatencyMs: ({ latencyMs }) => latencyMs?.max,
  inputTokens: ({ usage }) => usage.inputTokens,
  outputTokens: ({ usage }) => usage.outputTokens,
  cachedInputTokens: ({ usage }) => usage.cachedInputTokens ?? 0,
  cacheWriteTokens: ({ usage }) => usage.cacheWriteTokens ?? 0,
  reasoningTokens: ({ usage }) => usage.reasoningTokens ?? 0,
  cost: ({ usage }) => usage.cost,
  estimated: ({ usage }) => usage.estimated ?? false,
}

/**
 * Where a spreadsheet would start a formula. In some languages it splits a line at semicolons or
 * tabs, and then ignores the quotes around the text.
 */
const FORMULA_START = /(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g

/** One field, as RFC 4180 defines it. An apostrophe makes a spreadsheet read a formula as text. */
export function csvField(value: Value): string {
  if (typeof value !== 'string') return `${value ?? ''}`
  const text = value.replace(FORMULA_START, "'")
  return /[",;\s]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}

const lineOf = (values: Value[]): string => `${values.map(csvField).join(',')}\r\n`

export function csvHeader(groups: readonly UsageGroup[]): string {
  return lineOf([...groups, ...Object.keys(FIGURES)])
}

export function csvRows(groups: readonly UsageGroup[], items: readonly UsageItem[]): string {
  const figures = Object.values(FIGURES)
  return items
    .map((item) =>
      lineOf([...groups.map((group) => item[group]), ...figures.map((of) => of(item))]),
    )
    .join('')
}
