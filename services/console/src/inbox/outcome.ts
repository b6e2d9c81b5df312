import type { Outcome } from '@drover/client'
import type { Tone } from '../ui/badge.tsx'

export const STATUSES: Record<Outcome['status'], { label: string; tone?: Tone }> = {
  allowed: { label: 'Allowed', tone: 'accent' },
  denied: { label: 'Denied', tone: 'danger' },
  answered: { label: 'Answered', tone: 'accent' },
  expired: { label: 'Expired', tone: 'warning' },
  cancelled: { label: 'Cancelled' },
}

/** A sentence with what happened, who did it and why. */
export function describeOutcome({ status, principal, reason, edited }: Outcome): string {
  if (status === 'expired') return 'Expired: nobody responded in time.'
  const by = principal ? ` by ${principal}` : ''
  if (status === 'cancelled') return `Cancelled: the turn was stopped${by}.`
  const what = edited ? 'Edited and allowed' : STATUSES[status].label
  return `${what}${by}${reason ? `: ${reason}` : '.'}`
}
