import { type ReactNode, useEffect } from 'react'
import { type RowsProps, useRows } from './rows.ts'

interface Props<Item> extends RowsProps<Item> {
  /** Keeps the row at this index in view whenever the index changes. */
  reveal?: number
  className?: string
  children(item: Item, index: number): ReactNode
}

/** A list that renders only the rows in view. They may differ in height from `rowHeight`. */
export function VirtualList<Item>({
  reveal,
  className = '',
  children,
  ...props
}: Props<Item>): ReactNode {
  const { virtualizer, rows, scroller } = useRows(props)
  useEffect(() => {
    if (reveal !== undefined && reveal >= 0) virtualizer.scrollToIndex(reveal)
  }, [virtualizer, reveal])
  return (
    <section {...scroller} aria-label={props.label} className={`scroll ${className}`}>
      <ul className="virtual" style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ key, index, start }) => (
          <li
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={props.onEnd ? -1 : props.items.length}
            style={{ translate: `0 ${start}px` }}
          >
            {children(props.items[index] as Item, index)}
          </li>
        ))}
      </ul>
    </section>
  )
}
