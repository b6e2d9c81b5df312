import type { ReactNode } from 'react'

export type Tone = 'accent' | 'danger' | 'warning' | 'blue' | 'purple'

interface Props {
  tone?: Tone
  children: ReactNode
}

export function Badge({ tone, children }: Props): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  )
}

/** A sentence that stands out from its page. Screen readers announce a `danger` at once. */
export function Notice({ tone, children }: Props): ReactNode {
  return (
    <div className="notice" data-tone={tone} role={tone === 'danger' ? 'alert' : undefined}>
      {children}
    </div>
  )
}
