import { createElement, type ReactNode, useState } from 'react'
import { bytes } from './format.ts'

/** Longer text is shown only on request, because megabytes of it would stall the page. */
const SHOWN_CHARS = 100_000

const LINE_CLASS: Record<string, string | undefined> = { '+': 'added', '-': 'removed', '@': 'hunk' }

export function Code({ text, look }: { text: string; look?: 'terminal' | 'diff' }): ReactNode {
  const [whole, setWhole] = useState(false)
  const shown = whole ? text : text.slice(0, SHOWN_CHARS)
  const line = (content: string, key: number): ReactNode =>
    createElement(
      'span',
      { key, className: /^(\+\+\+|---) /.test(content) ? 'hunk' : LINE_CLASS[content[0] ?? ''] },
      `${content}\n`,
    )
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
      <pre className={look} tabIndex={0}>
        {look === 'diff' ? shown.trimEnd().split('\n').map(line) : shown}
      </pre>
      {shown.length < text.length && (
        <button type="button" onClick={() => setWhole(true)}>
          Show all {bytes(text.length)}
        </button>
      )}
    </>
  )
}

export function Json({ value }: { value: unknown }): ReactNode {
  return <Code text={typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '')} />
}

/** A collapsible section. Its content is rendered only while it is open. */
export function Disclosure({
  summary,
  className,
  open: forced,
  children,
}: {
  summary: ReactNode
  className?: string
  open?: boolean
  children: ReactNode
}): ReactNode {
  const [chosen, setChosen] = useState<boolean>()
  const open = chosen ?? forced ?? false
  return (
    <details
      className={className}
      open={open}
      onToggle={({ currentTarget }) => currentTarget.open !== open && setChosen(currentTarget.open)}
    >
      <summary>{summary}</summary>
      {open && <div className="disclosed">{children}</div>}
    </details>
  )
}
