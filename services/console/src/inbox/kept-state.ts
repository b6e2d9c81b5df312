import { useState } from 'react'

const MAX_ENTRIES = 200

const entries = new Map<string, unknown>()

/**
 * State that is still there when the person comes back to an item. Unlike `useDraft`, it does not
 * outlast a reload. The oldest entries are dropped.
 */
export function useKeptState<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => (entries.get(key) as Value | undefined) ?? initial)
  const change = (changed: Value): void => {
    entries.delete(key)
    entries.set(key, changed)
    for (const oldest of entries.keys()) if (entries.size > MAX_ENTRIES) entries.delete(oldest)
    setValue(changed)
  }
  return [value, change]
}
