import type { ReactNode } from 'react'
import { Link } from '../shell/router.tsx'
import { type RowsProps, useRows } from './rows.ts'

export interface Column<Item> {
  header: string
  cell(item: Item): ReactNode
  /** A CSS length. Columns without one share the rest. */
  width?: string
  align?: 'end'
  /** Leaves the column out on a narrow screen. */
  wideOnly?: boolean
  /** Keeps the header for screen readers only. */
  hideHeader?: boolean
}

/** The last column of a table, for each row's menu or button. */
export function actionsColumn<Item>(cell: Column<Item>['cell']): Column<Item> {
  return { header: 'Actions', hideHeader: true, width: '3.75rem', cell }
}

interface Props<Item> extends RowsProps<Item> {
  columns: readonly Column<Item>[]
  /** Makes the first cell a link that covers its row. */
  linkOf?(item: Item): string
}

/** A table of one-line rows that fills its page, and renders only the rows in view. */
export function Table<Item>({ columns, linkOf, ...props }: Props<Item>): ReactNode {
  const { label, items, onEnd } = props
  const { virtualizer, rows, scroller } = useRows(props)
  const looks = ({ align, wideOnly }: Column<Item>) => ({
    'data-align': align,
    className: wideOnly ? 'wide-only' : undefined,
  })
  return (
    <section {...scroller} aria-label={`Table: ${label}`} className="scroll table-frame">
      <div style={{ minHeight: `calc(${virtualizer.getTotalSize()}px + 2rem)` }}>
        <table
          className="data-table"
          aria-label={label}
          aria-rowcount={onEnd ? -1 : items.length + 1}
        >
          <thead>
            <tr aria-rowindex={1}>
              {columns.map((column) => (
                <th key={column.header} {...looks(column)} style={{ width: column.width }}>
                  <span className={column.hideHeader ? 'unseen' : undefined}>{column.header}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody style={{ translate: `0 ${rows[0]?.start ?? 0}px` }}>
            {rows.map(({ key, index, size }) => {
              const item = items[index] as Item
              return (
                <tr key={key} data-index={index} aria-rowindex={index + 2} style={{ height: size }}>
                  {columns.map((column, position) => (
                    <td key={column.header} {...looks(column)}>
                      {linkOf && position === 0 ? (
                        <Link className="row-link" to={linkOf(item)}>
                          {column.cell(item)}
                        </Link>
                      ) : (
                        column.cell(item)
                      )}
                    </td>
                  ))}
                </tr>
              )
            })}
          </tbody>
        </table>
      </div>
    </section>
  )
}
