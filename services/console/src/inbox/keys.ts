import { useEffect, useEffectEvent } from 'react'

const TAKES_KEYS = 'input, textarea, select, [role="dialog"], [role="alertdialog"], [role="menu"]'

/** Single-key shortcuts. They do nothing while the person types, or has a dialog or a menu open. */
export function useKeys(
  actions: Record<string, false | undefined | ((event: KeyboardEvent) => void)>,
): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = Object.hasOwn(actions, event.key) && actions[event.key]
    const isModified = event.ctrlKey || event.metaKey || event.altKey
    if (!action || isModified || (event.target as Element).closest(TAKES_KEYS)) return
    event.preventDefault()
    action(event)
  })
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event)
    addEventListener('keydown', listener)
    return () => removeEventListener('keydown', listener)
  }, [])
}
