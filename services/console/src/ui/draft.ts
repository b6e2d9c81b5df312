import { useMemo } from 'react'
import { useSigned } from '../shell/signed.ts'
import { draftKey, storeDraft } from './draft-storage.ts'
import { Store, useStore } from './store.ts'

const drafts = new Map<string, Store<string | null>>()

addEventListener('storage', ({ key, newValue }) => key && drafts.get(key)?.set(newValue))

/**
 * What the person has typed into a form and not saved. It outlasts the view and a reload, and is the
 * same in all their tabs. If storage is full, it lasts as long as the tab.
 */
export function useDraft<Value>(name: string): [Value | undefined, (value?: Value) => void] {
  const key = draftKey(useSigned().me, 'form', name)
  const store = drafts.get(key) ?? new Store(localStorage.getItem(key))
  drafts.set(key, store)
  const json = useStore(store)
  const save = (value?: Value): void => {
    const text = value === undefined ? null : JSON.stringify(value)
    store.set(text)
    storeDraft(key, text)
  }
  return [useMemo(() => (json ? (JSON.parse(json) as Value) : undefined), [json]), save]
}
