import type { ReactNode } from 'react'
import type { Job } from '../session/outline.ts'
import { Badge } from '../ui/badge.tsx'
import { Ticker } from './ticker.tsx'

/** A job's name, and how it stands now. */
export function JobBadge({ job }: { job: Job }): ReactNode {
  const { id, ending, isLeftBehind, startedAt } = job
  if (isLeftBehind) return <Badge>{id} stayed in the source</Badge>
  if (!ending)
    return (
      <Badge tone="blue">
        {id} running, <Ticker from={startedAt} />
      </Badge>
    )
  if (ending.status === 'killed') return <Badge>{id} stopped</Badge>
  if (ending.status === 'lost') return <Badge tone="danger">{id} lost with its worker</Badge>
  if (ending.exitCode === 0) return <Badge tone="accent">{id} finished</Badge>
  return (
    <Badge tone="danger">
      {id} exited with {ending.exitCode}
    </Badge>
  )
}
