import type { ReactNode } from 'react'
import { useApi } from './api.ts'
import { Badge } from '../ui/badge.tsx'

/** How many approvals wait, for the sidebar. */
export function InboxCount(): ReactNode {
  const { data } = useApi(['inbox', 'count'], (drover, request) => drover.approvals(request), {
    on: ['approval/', 'turn/end'],
  })
  return data && data.length > 0 && <Badge tone="warning">{data.length.toLocaleString()}</Badge>
}
