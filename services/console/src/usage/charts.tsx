import type { TenantUsage, UsageItem } from '@drover/client'
import type { ReactNode } from 'react'
import { Chart, MAX_SERIES, Swatch } from '../ui/chart.tsx'
import { dayLabel } from './days.ts'
import { COST, FAILURES, LATENCY, TURNS, written } from './figures.ts'
import type { Grouping } from './groupings.ts'

/** `idle` is the value on a day with no turns, and `unit` the smallest step of the axis. */
const CHARTS = [
  { figure: COST, idle: 0, unit: 0.0001 },
  { figure: TURNS, idle: 0, unit: 1 },
  { figure: FAILURES, idle: 0, unit: 1 },
  { figure: LATENCY, unit: 1 },
]

const TOTAL = 'Total'

interface Props {
  days: string[]
  grouping: Grouping
  /** The totals, and the groups in the order of the table. */
  report: TenantUsage
  /** The same report for each day. */
  daily: UsageItem[]
}

export function Charts({ days, grouping: { nameOf, isCharted }, report, daily }: Props): ReactNode {
  const names = isCharted ? report.items.slice(0, MAX_SERIES).map(nameOf) : [TOTAL]
  const items = new Map(
    daily.map((item) => [`${item.day} ${isCharted ? nameOf(item) : TOTAL}`, item]),
  )
  const labels = days.map(dayLabel)
  return (
    <>
      {isCharted && (
        <ul className="legend row wrap" aria-label="Lines">
          {names.map((name, at) => (
            <li key={name} className="row">
              <Swatch series={at} />
              <span className="truncate">{name}</span>
            </li>
          ))}
          {report.items.length > MAX_SERIES && (
            <li className="muted">{report.items.length - MAX_SERIES} more in the table</li>
          )}
        </ul>
      )}
      <div className="usage-charts">
        {CHARTS.map(({ figure, idle, unit }) => (
          <section key={figure.label} className="card" aria-label={figure.label}>
            <h2>
              {figure.label} <strong>{written(figure, report)}</strong>
            </h2>
            <Chart
              title={`${figure.label} by day`}
              {...{ labels, unit }}
              format={figure.format}
              series={names.map((name) => ({
                name,
                values: days.map((day) => {
                  const item = items.get(`${day} ${name}`)
                  return item ? figure.of(item) : idle
                }),
              }))}
            />
          </section>
        ))}
      </div>
    </>
  )
}
