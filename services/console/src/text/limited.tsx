import { type ReactNode, useState } from 'react'
import { Button } from '../ui/button.tsx'
import { plural } from './format.ts'

/**
 * The first `limit` items of a list that may be too long to draw at once, and a button that shows
 * more. The button is null once all are shown.
 */
export function useLimited<Item>(
  items: readonly Item[],
  limit: number,
  noun: string,
): [shown: Item[], more: ReactNode] {
  const [size, setSize] = useState(limit)
  const more = items.length > size && (
    <Button className="show-more" onPress={() => setSize(4 * size)}>
      Show more ({plural(items.length - size, noun)} left)
    </Button>
  )
  return [items.slice(0, size), more || null]
}
