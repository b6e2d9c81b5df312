import type { SessionSummary } from '@drover/client'
import type { ReactNode } from 'react'
import { Badge, type Tone } from '../ui/badge.tsx'

export type Look = [label: string, tone?: Tone]

export const STATES: Record<SessionSummary['state'], Look> = {
  running: ['Running', 'blue'],
  waiting: ['Waiting', 'warning'],
  queued: ['Queued', 'purple'],
  idle: ['Idle'],
}

export const ENDINGS: Record<NonNullable<SessionSummary['reason']>, Look> = {
  completed: ['Completed'],
  error: ['Failed', 'danger'],
  cancelled: ['Stopped'],
  blocked: ['Blocked', 'danger'],
  budget: ['Over budget', 'danger'],
  'max-tokens': ['Cut short', 'danger'],
}

export function lookOf({ state, reason }: Pick<SessionSummary, 'state' | 'reason'>): Look {
  return state === 'idle' && reason ? ENDINGS[reason] : STATES[state]
}

/** What a session is doing or, if it is idle, how its last turn ended. */
export function SessionBadge({
  session,
}: {
  session: Pick<SessionSummary, 'state' | 'reason'>
}): ReactNode {
  const [label, tone] = lookOf(session)
  return <Badge tone={tone}>{label}</Badge>
}
