import { lazy, type ReactNode } from 'react'
import type { ViewProps } from '../shell/views.ts'

const SessionPage = lazy(async () => ({
  default: (await import('../session/session.tsx')).SessionPage,
}))
const SessionTable = lazy(() => import('./table.tsx'))

export default function Sessions({ path: [id, view = 'chat'] }: ViewProps): ReactNode {
  return id ? <SessionPage id={id} view={view} /> : <SessionTable />
}
