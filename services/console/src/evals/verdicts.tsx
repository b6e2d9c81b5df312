import type { RerunSummary } from '@drover/client'
import type { Verdict } from '@drover/contracts/reruns'
import type { ReactNode } from 'react'
import { Badge, type Tone } from '../ui/badge.tsx'

export const VERDICTS: Record<Verdict, { label: string; tone: Tone; meaning: string }> = {
  same: { label: 'Same', tone: 'accent', meaning: 'The same calls, answer and ending' },
  changed: {
    label: 'Changed',
    tone: 'warning',
    meaning: 'Other calls, another answer or another ending',
  },
  diverged: {
    label: 'Diverged',
    tone: 'danger',
    meaning: 'It asked for something that the recording cannot answer',
  },
}

/** The worst comes first. */
export const VERDICT_NAMES = ['diverged', 'changed', 'same'] as const

export function VerdictCounts({ turns, status, cancelled }: RerunSummary): ReactNode {
  return (
    <span className="row verdicts">
      {status === 'running' && <Badge tone="blue">Running</Badge>}
      {cancelled && <Badge>Stopped</Badge>}
      {turns.total === 0 && <Badge>No turns</Badge>}
      {VERDICT_NAMES.map(
        (name) =>
          turns[name] > 0 && (
            <Badge key={name} tone={VERDICTS[name].tone}>
              {turns[name]} {name}
            </Badge>
          ),
      )}
    </span>
  )
}
