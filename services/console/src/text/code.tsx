import { createElement, memo, type ReactNode, useState } from 'react'
import { Button, CopyButton } from '../ui/button.tsx'
import { bytes } from './format.ts'
import { drawSpans, useSpans } from './spans.tsx'
import './code.css'

/** More than this is shown only on request, because it would stall the page. */
const SHOWN_CHARS = 100_000
const SHOWN_LINES = 2000

interface CodeProps {
  text: string
  /** A language's name or a file's extension. */
  language?: string
  look?: 'terminal'
  /** Numbers the lines, from this one. */
  firstLine?: number
  /** Takes all the height that it needs, so no line is scrolled out of sight. */
  full?: boolean
  /** Shows invisible characters. */
  exact?: boolean
}

/** A block of code or other preformatted text, with a button that copies it. */
export const Code = memo(function Code(props: CodeProps): ReactNode {
  const { text, language, look, firstLine, full, exact } = props
  const [isWhole, setWhole] = useState(false)
  const all = text.replace(/\r?\n$/, '')
  const shown = isWhole ? all : all.slice(0, SHOWN_CHARS).split('\n', SHOWN_LINES).join('\n')
  const lines = useSpans(shown, language).map((spans, key) =>
    createElement(
      'span',
      { key, className: 'code-line', 'data-line': firstLine && firstLine + key },
      drawSpans(spans, exact),
      '\n',
    ),
  )
  return (
    <div className="code-block" data-look={look} data-full={full || undefined}>
      <pre tabIndex={full && exact ? undefined : 0}>
        <code>{lines}</code>
      </pre>
      <CopyButton text={text} />
      {shown.length < all.length && (
        <Button className="show-more" onPress={() => setWhole(true)}>
          Show all {bytes(text.length)}
        </Button>
      )}
    </div>
  )
})

/** A value as JSON, for views whose subject is the JSON itself. Elsewhere, use `Value`. */
export function Json({ value }: { value: unknown }): ReactNode {
  if (typeof value === 'string') return <Code text={value} />
  return <Code language="json" text={JSON.stringify(value, null, 2) ?? ''} />
}
