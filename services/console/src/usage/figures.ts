/** The figures of a report. Each is read from one item, and none is added up again. */
import type { UsageItem } from '@drover/client'
import { count, dollars, duration, integer } from '../text/format.ts'
import type { Column } from '../ui/table.tsx'

export interface Figure {
  label: string
  of(item: UsageItem): number | undefined
  format(value: number): string
  /** What to say when the item has no value. */
  unknown?: string
}

const perTurn = (total: number | undefined, { turns }: UsageItem): number | undefined =>
  total === undefined || turns === 0 ? undefined : total / turns

export const COST: Figure = {
  label: 'Cost',
  of: ({ usage }) => usage.cost,
  format: dollars,
  unknown: 'No price',
}
export const TURNS: Figure = { label: 'Turns', of: ({ turns }) => turns, format: integer }
export const FAILURES: Figure = {
  label: 'Failures',
  of: ({ failures }) => failures,
  format: integer,
}
export const LATENCY: Figure = {
  label: 'Mean latency',
  of: ({ latencyMs }) => latencyMs?.mean,
  format: duration,
}
export const MAX_LATENCY: Figure = {
  label: 'Max latency',
  of: ({ latencyMs }) => latencyMs?.max,
  format: duration,
}
export const TOKENS_IN: Figure = {
  label: 'Tokens in',
  of: ({ usage }) => usage.inputTokens,
  format: count,
}
export const TOKENS_OUT: Figure = {
  label: 'Tokens out',
  of: ({ usage }) => usage.outputTokens,
  format: count,
}
export const FAILURE_RATE: Figure = {
  label: 'Failed',
  of: (item) => perTurn(100 * item.failures, item),
  format: (rate) => `${+rate.toFixed(1)}%`,
}
export const STEPS_PER_TURN: Figure = {
  label: 'Steps a turn',
  of: (item) => perTurn(item.steps, item),
  format: (steps) => steps.toFixed(1),
}
export const COST_PER_TURN: Figure = {
  label: 'Cost a turn',
  of: (item) => perTurn(item.usage.cost, item),
  format: dollars,
}

export function written({ of, format, unknown = '–' }: Figure, item: UsageItem): string {
  const value = of(item)
  return value === undefined ? unknown : format(value)
}

export function columnOf<Row>(
  figure: Figure,
  itemOf: (row: Row) => UsageItem | undefined,
): Column<Row> {
  const cell = (row: Row): string => {
    const item = itemOf(row)
    return item ? written(figure, item) : '–'
  }
  return { header: figure.label, align: 'end', cell }
}
