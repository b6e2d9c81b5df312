import { useState } from 'react'

const MAX_DRAFTS = 200

const drafts = new Map<string, unknown>()

/** State that is still there when the person comes back to an item. The oldest drafts are dropped. */
export function useDraft<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => (drafts.get(key) as Value | undefined) ?? initial)
  const change = (changed: Value): void => {
    drafts.delete(key)
    drafts.set(key, changed)
    for (const oldest of drafts.keys()) if (drafts.size > MAX_DRAFTS) drafts.delete(oldest)
    setValue(changed)
  }
  return [value, change]
}
