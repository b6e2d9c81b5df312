import { createElement, type ReactNode } from 'react'
import { useLimited } from './limited.tsx'
import { nodes } from './spans.tsx'
import './text.css'

const SHOWN_ROWS = 200

interface TableProps {
  columns: ReactNode[]
  rows: ReactNode[][]
  align?: ('left' | 'center' | 'right' | null)[]
}

/** A table inside a text. One that is too wide scrolls sideways, and keeps its words whole. */
export function TextTable({ columns, rows, align }: TableProps): ReactNode {
  const [shown, more] = useLimited(rows, SHOWN_ROWS, 'row')
  const row = (cells: ReactNode[], tag: 'th' | 'td'): ReactNode =>
    createElement(
      'tr',
      null,
      ...cells.map((cell, index) =>
        createElement(cell ? tag : 'td', { 'data-align': align?.[index] }, cell),
      ),
    )
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    <div className="text-table" tabIndex={0}>
      <table>
        <thead>{row(columns, 'th')}</thead>
        <tbody>{nodes(shown.map((cells) => row(cells, 'td')))}</tbody>
      </table>
      {more}
    </div>
  )
}
