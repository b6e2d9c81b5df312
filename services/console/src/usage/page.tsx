import type { TenantUsage, UsageItem } from '@drover/client'
import { CalendarX, ChartColumn, Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { useWrite } from '../shell/api.ts'
import { useParams, withParams } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import type { ViewProps } from '../shell/views.ts'
import { download } from '../text/download.ts'
import { Notice } from '../ui/badge.tsx'
import { Button } from '../ui/button.tsx'
import { Checkbox } from '../ui/fields.tsx'
import { Page, Tabs } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { type Column, Table } from '../ui/table.tsx'
import { Caps } from './caps.tsx'
import { Charts } from './charts.tsx'
import { daysIn, rangeNamed } from './days.ts'
import {
  COST,
  columnOf,
  FAILURES,
  LATENCY,
  MAX_LATENCY,
  TOKENS_IN,
  TOKENS_OUT,
  TURNS,
} from './figures.ts'
import { Filters } from './filters.tsx'
import { type Grouping, groupingNamed } from './groupings.ts'
import { type ReportQuery, useReport } from './report.ts'
import './usage.css'

const same = (item: UsageItem): UsageItem => item

const FIGURES: Column<UsageItem>[] = [
  ...[COST, TURNS, FAILURES].map((figure) => columnOf(figure, same)),
  ...[LATENCY, MAX_LATENCY, TOKENS_IN, TOKENS_OUT].map((figure) => ({
    ...columnOf(figure, same),
    wideOnly: true,
  })),
]

/** Days come newest first. Other groups go by cost or, if a price is missing, by turns. */
function sorted(items: UsageItem[]): UsageItem[] {
  const isPriced = items.every(({ usage }) => usage.cost !== undefined)
  const cost = ({ usage }: UsageItem): number => (isPriced && usage.cost) || 0
  return items.toSorted(
    (a, b) => (b.day ?? '').localeCompare(a.day ?? '') || cost(b) - cost(a) || b.turns - a.turns,
  )
}

function Report({
  query,
  grouping,
  days,
}: {
  query: ReportQuery
  grouping: Grouping
  days: string[]
}): ReactNode {
  const { label, groupBy, nameOf, into, isCharted } = grouping
  const [{ each }, setParams] = useParams()
  const report = useReport({ ...query, groupBy })
  const daily = useReport({ ...query, groupBy: isCharted ? ['day', ...groupBy] : ['day'] })

  const isDaily = Boolean(isCharted) && each === 'day'
  const rowName = (item: UsageItem): string =>
    isDaily ? `${item.day} ${nameOf(item)}` : nameOf(item)

  function draw(report: TenantUsage): ReactNode {
    if (report.items.length === 0)
      return (
        <Empty icon={ChartColumn} title="No usage in these days">
          A turn is counted when it ends, on its day in UTC.
        </Empty>
      )
    return (
      <div className="scroll">
        <div className="usage stack">
          {report.usage.cost === undefined && (
            <Notice>
              Some turns used a model that has no price, so their cost is not known. Group by model
              to see which.
            </Notice>
          )}
          <Await of={daily}>
            {({ items }) => <Charts {...{ days, grouping, report }} daily={items} />}
          </Await>
          {isCharted && (
            <Checkbox
              checked={isDaily}
              onChange={(isOn) => setParams({ each: isOn ? 'day' : undefined })}
            >
              A row for each day
            </Checkbox>
          )}
        </div>
        <div className="usage-table">
          <Table
            label={`Usage by ${label.toLowerCase()}`}
            items={isDaily ? sorted(daily.data?.items ?? []) : report.items}
            columns={[{ header: label, width: '30%', cell: rowName }, ...FIGURES]}
            keyOf={rowName}
            linkOf={into && ((item: UsageItem) => withParams(into(item)))}
          />
        </div>
      </div>
    )
  }
  return <Await of={report}>{(report) => draw({ ...report, items: sorted(report.items) })}</Await>
}

function Reports({ tabs }: { tabs: ReactNode }): ReactNode {
  const { me } = useSigned()
  const [{ by = '', range = '', from, to, agent, owner, tenant = me.tenant }] = useParams()
  const named = rangeNamed(range)
  const period = { from: from ?? named.from, to: to ?? named.to }
  const [query, grouping, days] = [
    { ...period, agent, owner, tenant },
    groupingNamed(by),
    daysIn(period),
  ]
  const csv = useWrite(
    (drover) => drover.usageCsv({ ...query, groupBy: ['day', ...grouping.groupBy] }),
    {
      onSuccess: (text) => download(text, `usage-${period.from}-${period.to}.csv`),
    },
  )
  const actions = (
    <Button
      icon={Download}
      isPending={csv.isPending}
      isDisabled={days.length === 0}
      onPress={() => csv.mutate()}
    >
      CSV
    </Button>
  )
  return (
    <Page title="Usage" {...{ tabs, actions }}>
      <Filters period={period} />
      {days.length > 0 ? (
        <Report {...{ query, grouping, days }} />
      ) : (
        <Empty icon={CalendarX} title="Choose other days">
          The first day must not be after the last, or more than three years before it.
        </Empty>
      )}
    </Page>
  )
}

export default function Usage({ path: [part] }: ViewProps): ReactNode {
  const isCaps = part === 'caps'
  const tabs = (
    <Tabs
      label="Usage"
      tabs={[
        { to: '/usage', label: 'Reports', current: !isCaps },
        { to: '/usage/caps', label: 'Caps', current: isCaps },
      ]}
    />
  )
  return isCaps ? <Caps tabs={tabs} /> : <Reports tabs={tabs} />
}
