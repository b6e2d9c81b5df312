import type { Load, Measured, System } from './systems.ts'

export interface Figure {
  measure: string
  value: number
  unit: string
  target?: string
}

export const THROUGHPUT: Load = { lanes: 64, turns: 300, steps: 10, seconds: 15 }

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]
}

/** Long enough for every system's JIT to settle: each of Drover's five processes has its own. */
export async function warmUp(system: Pick<System, 'load'>, script?: string) {
  await system.load({ ...THROUGHPUT, turns: 1500, seconds: 12, script })
  await system.load({ steps: 20, script })
}

export async function medianOf(
  runs: number,
  system: Pick<System, 'load'>,
  load: Load,
  figure: keyof Measured,
): Promise<number> {
  const values: number[] = []
  while (values.length < runs) values.push((await system.load(load))[figure])
  return median(values)
}

export function table(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)))
  const line = (row: string[]) =>
    `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`
  return [rows[0], widths.map((width) => '-'.repeat(width)), ...rows.slice(1)].map(line).join('\n')
}

export const rounded = (value: number) =>
  value.toLocaleString('en', { maximumSignificantDigits: 3 })
