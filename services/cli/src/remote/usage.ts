import { parseOrThrow } from '@drover/contracts/errors'
import { USAGE_GROUPS, type UsageItem, UsageQuery } from '@drover/contracts/usage'
import { dollars, table } from '../format.ts'
import type { Remote } from './connect.ts'

const FIGURES = ['TURNS', 'FAILURES', 'STEPS', 'MEAN LATENCY', 'TOKENS IN', 'TOKENS OUT', 'COST']

function figuresOf({ turns, failures, steps, latencyMs, usage }: UsageItem): string[] {
  const latency = latencyMs ? `${(latencyMs.mean / 1000).toFixed(2)} s` : ''
  const cost = usage.cost === undefined ? 'unknown' : dollars(usage.cost)
  return [turns, failures, steps, latency, usage.inputTokens, usage.outputTokens, cost].map(String)
}

export async function usage(
  { drover, print }: Remote,
  { by, csv, ...options }: { by: string; csv?: boolean },
): Promise<void> {
  const query = parseOrThrow(UsageQuery, { ...options, groupBy: by }, 'INVALID_REQUEST', 'usage')
  if (csv) return void process.stdout.write(await drover.usageCsv(query))
  const report = await drover.usage(query)
  while (report.next !== null) {
    const { items, next } = await drover.usage({ ...query, after: report.next })
    report.items.push(...items)
    report.next = next
  }
  const groups = USAGE_GROUPS.filter(
    (group) => query.groupBy?.includes(group) || report.items[0]?.[group] !== undefined,
  )
  const rows = [
    [...groups.map((group) => group.toUpperCase()), ...FIGURES],
    ...report.items.map((item) => [
      ...groups.map((group) => `${item[group] ?? '-'}`),
      ...figuresOf(item),
    ]),
  ]
  if (groups.length > 0)
    rows.push([...groups.map((_, index) => (index === 0 ? 'Total' : '')), ...figuresOf(report)])
  print(report, report.items.length > 0 ? table(rows) : 'No usage.')
}
