import type { TenantUsage } from '@drover/client'
import type { ReactNode } from 'react'
import { Link } from '../shell/router.tsx'
import { COST, FAILURES, LATENCY, TURNS, written } from '../usage/figures.ts'

/** The totals of a usage report, as the Usage view shows them. */
export function Today({ report }: { report: TenantUsage | undefined }): ReactNode {
  return (
    <>
      <dl className="fleet-figures">
        {[COST, TURNS, FAILURES, LATENCY].map((figure) => (
          <div key={figure.label} className="card">
            <dt className="muted">{figure.label}</dt>
            <dd>{report ? written(figure, report) : '–'}</dd>
          </div>
        ))}
      </dl>
      <p className="muted small">
        The turns that have ended since midnight UTC. <Link to="/usage?tenant=*">Usage</Link> has
        the charts.
      </p>
    </>
  )
}
