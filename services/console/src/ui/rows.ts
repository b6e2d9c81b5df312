import { useVirtualizer } from '@tanstack/react-virtual'
import { type KeyboardEvent, useCallback, useEffect, useRef } from 'react'

export interface RowsProps<Item> {
  /** The name that screen readers give it. */
  label: string
  items: readonly Item[]
  keyOf(item: Item): string | number
  /** In pixels. */
  rowHeight?: number
  /** Called when the end is near, to load more. Pass the `more` of `usePages`. */
  onEnd?(): void
  /** With a name, it comes back at the scroll position that it was left at. */
  remember?: string
}

const STEPS: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 }
const offsets = new Map<string | undefined, number>()

/** Which rows of a long list are in view. Each row must carry its `data-index`. */
export function useRows<Item>({ items, keyOf, rowHeight = 40, onEnd, remember }: RowsProps<Item>) {
  const ref = useRef<HTMLElement>(null)
  // A new function makes the virtualizer lay out every row again, which would be on each frame of a scroll.
  const getItemKey = useCallback((index: number) => keyOf(items[index] as Item), [items])
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => ref.current,
    estimateSize: () => rowHeight,
    getItemKey,
    initialOffset: offsets.get(remember),
    overscan: 8,
    useFlushSync: false,
  })
  const rows = virtualizer.getVirtualItems()
  const nearEnd = (rows.at(-1)?.index ?? -Infinity) >= items.length - 20
  useEffect(() => {
    if (nearEnd) onEnd?.()
  })

  /** The arrow keys move the focus to the first control of the next row. */
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key]
    const row = (event.target as HTMLElement).closest<HTMLElement>('[data-index]')
    if (!step || !row || (event.target as HTMLElement).matches('input, textarea, select')) return
    event.preventDefault()
    const next = ref.current?.querySelector(`[data-index="${Number(row.dataset.index) + step}"]`)
    next?.querySelector<HTMLElement>('a, button')?.focus({ preventScroll: true })
    next?.scrollIntoView({ block: 'nearest' })
  }
  const onScroll = (): void => {
    if (remember && ref.current) offsets.set(remember, ref.current.scrollTop)
  }
  return { virtualizer, rows, scroller: { ref, onKeyDown, onScroll, tabIndex: 0 } }
}
