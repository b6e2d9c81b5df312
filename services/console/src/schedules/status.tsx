import type { Schedule } from '@drover/client'
import type { ReactNode } from 'react'
import { Badge } from '../ui/badge.tsx'

export const SCHEDULES = { to: '/schedules', label: 'Schedules' }

export function Status({ paused, failures, next }: Schedule): ReactNode {
  if (paused) return <Badge tone="warning">Paused</Badge>
  if (failures > 0) return <Badge tone="danger">Failing</Badge>
  return next.length > 0 ? <Badge tone="accent">Active</Badge> : <Badge>Done</Badge>
}
