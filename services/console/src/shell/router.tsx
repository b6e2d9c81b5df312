import { type ComponentProps, type MouseEvent, type ReactNode, useSyncExternalStore } from 'react'

export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', to)
  dispatchEvent(new PopStateEvent('popstate'))
}

function subscribe(changed: () => void): () => void {
  addEventListener('popstate', changed)
  return () => removeEventListener('popstate', changed)
}

export function useLocation(): URL {
  return new URL(useSyncExternalStore(subscribe, () => location.href))
}

export function Link({
  to,
  current,
  ...props
}: ComponentProps<'a'> & { to: string; current?: boolean }): ReactNode {
  const follow = (event: MouseEvent): void => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return
    event.preventDefault()
    navigate(to)
  }
  return <a {...props} href={to} onClick={follow} aria-current={current ? 'page' : undefined} />
}
