import { ArrowLeft, CheckCheck, SearchX } from 'lucide-react'
import { type ReactNode, useMemo, useRef } from 'react'
import { Link, navigate, useParams, withParams } from '../shell/router.tsx'
import { integer } from '../text/format.ts'
import { Exact } from '../text/spans.tsx'
import { Badge } from '../ui/badge.tsx'
import { Button, IconButton } from '../ui/button.tsx'
import { SearchField, Select } from '../ui/fields.tsx'
import { useQuickParam } from '../ui/quick-param.ts'
import { Empty } from '../ui/states.tsx'
import { Time } from '../ui/time.tsx'
import { VirtualList } from '../ui/virtual-list.tsx'
import { Item } from './item.tsx'
import { useKeys } from './keys.ts'
import { STATUSES } from './outcome.ts'
import { type Queue, useItem } from './queries.ts'
import { filterRows, nextWaiting, type Row, topicOf } from './queue.ts'

const ROW_PX = 56

function OutcomeBadge({ id }: { id: string }): ReactNode {
  const outcome = useItem(id, true).data?.outcome
  const { label, tone } = outcome ? STATUSES[outcome.status] : { label: 'Closed', tone: undefined }
  return <Badge tone={tone}>{label}</Badge>
}

function Line({ row, isCurrent }: { row: Row; isCurrent: boolean }): ReactNode {
  return (
    <Link
      className="inbox-row"
      to={withParams({ item: row.id })}
      current={isCurrent}
      data-settled={row.isSettled}
    >
      <span className="truncate">
        <strong>{row.name ?? 'Question'}</strong> <Exact text={row.preview} />
      </span>
      <span className="muted small">
        {row.isSettled ? <OutcomeBadge id={row.id} /> : <Time at={row.askedAt} />}
      </span>
      <span className="truncate muted small">
        {row.agent} · {row.title || row.session}
      </span>
    </Link>
  )
}

/** The values of a filter, each with how many of its rows wait. */
function optionsOf(rows: readonly Row[], facetOf: (row: Row) => string, chosen?: string) {
  const counts = new Map(chosen ? [[chosen, 0]] : [])
  for (const row of rows)
    counts.set(facetOf(row), (counts.get(facetOf(row)) ?? 0) + (row.isSettled ? 0 : 1))
  return [...counts]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([value, count]) => [value, `${value} (${integer(count)})`] as const)
}

/** The list beside the chosen item. A decision changes neither the list's order nor the choice. */
export function Waiting({ rows: all, clearSettled }: Queue): ReactNode {
  const [{ q, tool, agent }, setParams] = useParams()
  const [item, setItem] = useQuickParam('item')
  const rows = useMemo(() => filterRows(all, { q, tool, agent }), [all, q, tool, agent])
  const tools = useMemo(() => optionsOf(all, topicOf, tool), [all, tool])
  const agents = useMemo(() => optionsOf(all, (row) => row.agent, agent), [all, agent])
  const id = item ?? rows[0]?.id
  const at = rows.findIndex((row) => row.id === id)
  const next = nextWaiting(rows, id)
  const search = useRef<HTMLInputElement>(null)

  const show = (row: Row | undefined): void => row && setItem(row.id)
  useKeys({
    j: () => show(rows[at + 1]),
    k: () => show(rows[at - 1]),
    n: () => show(next),
    '/': () => search.current?.focus(),
  })

  if (!id && all.length === 0)
    return (
      <Empty icon={CheckCheck} title="Nothing is waiting">
        Calls that need an approval, and agents' questions, appear here as they come.
      </Empty>
    )
  return (
    <div className="inbox" data-open={item ? '' : undefined}>
      <div className="inbox-list">
        <div className="inbox-filters">
          <SearchField
            ref={search}
            label="Search the inbox"
            value={q ?? ''}
            onChange={(q) => setParams({ q, item: undefined })}
            onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
          />
          <Select
            label="Tool"
            hideLabel
            value={tool ?? ''}
            options={[['', 'All tools'], ...tools]}
            onChange={(tool) => setParams({ tool, item: undefined })}
          />
          <Select
            label="Agent"
            hideLabel
            value={agent ?? ''}
            options={[['', 'All agents'], ...agents]}
            onChange={(agent) => setParams({ agent, item: undefined })}
          />
        </div>
        {rows.length === 0 ? (
          <Empty icon={SearchX} title={all.length > 0 ? 'Nothing matches' : 'Nothing is waiting'} />
        ) : (
          <VirtualList
            label="Waiting"
            items={rows}
            keyOf={(row) => row.id}
            rowHeight={ROW_PX}
            reveal={at}
          >
            {(row) => <Line row={row} isCurrent={row.id === id} />}
          </VirtualList>
        )}
        <div className="inbox-status row muted small">
          <span className="grow wide-only">
            <kbd>J</kbd> <kbd>K</kbd> move <kbd>R</kbd> reason <kbd>/</kbd> search
          </span>
          <Button
            variant="quiet"
            isDisabled={!all.some((row) => row.isSettled)}
            onPress={clearSettled}
          >
            Clear closed
          </Button>
        </div>
      </div>
      <div className="inbox-item">
        {id && (
          <Item
            id={id}
            navigation={
              <>
                <IconButton
                  className="narrow-only"
                  icon={ArrowLeft}
                  label="Back to the list"
                  onPress={() => navigate(withParams({ item: undefined }))}
                />
                <Button isDisabled={!next} onPress={() => show(next)}>
                  Next
                  <kbd className="wide-only" aria-hidden>
                    N
                  </kbd>
                </Button>
              </>
            }
          />
        )}
      </div>
    </div>
  )
}
