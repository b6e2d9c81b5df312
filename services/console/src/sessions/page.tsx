import type { ReactNode } from 'react'
import type { ViewProps } from '../shell/views.ts'
import { onDemand } from '../ui/on-demand.tsx'

const SessionPage = onDemand(async () => ({
  default: (await import('../session/session.tsx')).SessionPage,
}))
const SessionTable = onDemand(() => import('./table.tsx'))

export default function Sessions({ path: [id, view = 'chat'] }: ViewProps): ReactNode {
  return id ? <SessionPage id={id} view={view} /> : <SessionTable />
}
