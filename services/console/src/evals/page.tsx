import type { RerunSummary } from '@drover/client'
import { FlaskConical, Plus, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import { titleOf } from '../sessions/queries.ts'
import { usePages, useWrite } from '../shell/api.ts'
import { Link, useParams } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import type { ViewProps } from '../shell/views.ts'
import { dollars } from '../text/format.ts'
import { Button } from '../ui/button.tsx'
import { Checkbox } from '../ui/fields.tsx'
import { Page } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { type Column, Table } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { EVALS, evalPath, MAX_SESSIONS } from './links.ts'
import { useProgress } from './progress.ts'
import { RerunPage } from './rerun.tsx'
import { StartEval } from './start.tsx'
import { VERDICT_NAMES, VERDICTS, VerdictCounts } from './verdicts.tsx'
import './evals.css'

const priced = (cost?: number): string => (cost === undefined ? 'No price' : dollars(cost))

const EVAL: Column<RerunSummary> = {
  header: 'Eval',
  wideOnly: true,
  cell: ({ label }) => label && <Link to={evalPath(label)}>{label}</Link>,
}

const COLUMNS: Column<RerunSummary>[] = [
  { header: 'Session', cell: titleOf },
  EVAL,
  { header: 'Rerun on', wideOnly: true, width: '9rem', cell: ({ agent }) => agent },
  { header: 'Turns', cell: (rerun) => <VerdictCounts {...rerun} /> },
  {
    header: 'Cost, old → new',
    wideOnly: true,
    align: 'end',
    width: '10rem',
    cell: ({ cost }) => `${priced(cost.old)} → ${priced(cost.new)}`,
  },
  {
    header: 'Started',
    wideOnly: true,
    width: '7rem',
    cell: ({ createdAt }) => <Time at={createdAt} />,
  },
]

/** The totals of one eval. */
function Totals({ reruns }: { reruns: RerunSummary[] }): ReactNode {
  const sum = (of: (rerun: RerunSummary) => number): number =>
    reruns.reduce((total, rerun) => total + of(rerun), 0)
  const cost = (side: 'old' | 'new'): string =>
    priced(
      reruns.some(({ cost }) => cost[side] === undefined)
        ? undefined
        : sum(({ cost }) => cost[side] ?? 0),
    )
  const played = sum(({ turns }) => turns.same + turns.changed + turns.diverged)
  return (
    <dl className="eval-totals">
      <div>
        <dt>Turns played</dt>
        <dd>
          {played} of {sum(({ turns }) => turns.total)}
        </dd>
      </div>
      {VERDICT_NAMES.toReversed().map((name) => (
        <div key={name} title={VERDICTS[name].meaning}>
          <dt>{VERDICTS[name].label}</dt>
          <dd>{sum(({ turns }) => turns[name])}</dd>
        </div>
      ))}
      <div>
        <dt>Old cost</dt>
        <dd>{cost('old')}</dd>
      </div>
      <div>
        <dt>New cost</dt>
        <dd>{cost('new')}</dd>
      </div>
    </dl>
  )
}

/** Every rerun or, with a label, those of one eval. */
function RerunList(): ReactNode {
  const { can } = useSigned()
  const [{ label, session, differs }, setParams] = useParams()
  const limit = label ? MAX_SESSIONS : undefined
  const reruns = usePages(
    ['reruns', label, session],
    (drover, after, request) => drover.reruns({ label, session, after, limit }, request),
    { poll: true },
  )
  const running = reruns.data?.filter(({ status }) => status === 'running') ?? []
  useProgress(reruns, running.length > 0)
  const stop = useWrite((drover) => Promise.all(running.map(({ id }) => drover.rerun(id).cancel())))
  const actions = label ? (
    running.length > 0 && (
      <Button icon={Square} isPending={stop.isPending} onPress={() => stop.mutate()}>
        Stop
      </Button>
    )
  ) : (
    <Link className="button primary" to="/evals/new">
      <Plus />
      New eval
    </Link>
  )

  function draw(items: RerunSummary[]): ReactNode {
    if (items.length === 0)
      return (
        <Empty icon={FlaskConical} title="No reruns">
          An eval plays recorded sessions again on another agent or version, with no side effect,
          and shows what it does differently.
        </Empty>
      )
    const isWhole = label && !reruns.more
    return (
      <>
        {isWhole && (
          <div className="toolbar">
            <Totals reruns={items} />
            <Checkbox
              checked={Boolean(differs)}
              onChange={(only) => setParams({ differs: only ? 'yes' : undefined })}
            >
              Only sessions that differ
            </Checkbox>
          </div>
        )}
        <Table
          label="Reruns"
          items={
            isWhole && differs
              ? items.filter(({ turns }) => turns.changed + turns.diverged > 0)
              : items
          }
          columns={COLUMNS.filter((column) => !label || column !== EVAL)}
          keyOf={({ id }) => id}
          linkOf={({ id }) => `/evals/${id}`}
          onEnd={reruns.more}
          remember={`reruns ${label}`}
        />
      </>
    )
  }
  return (
    <Page
      title={label ?? 'Evals'}
      parent={label || session ? EVALS : undefined}
      actions={can('run') && actions}
    >
      <Await key={label} of={reruns}>
        {draw}
      </Await>
    </Page>
  )
}

export default function Evals({ path: [id] }: ViewProps): ReactNode {
  const { can } = useSigned()
  if (id === 'new') return can('run') ? <StartEval /> : <RerunList />
  return id ? <RerunPage key={id} id={id} /> : <RerunList />
}
