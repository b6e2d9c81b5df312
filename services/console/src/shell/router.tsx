import {
  type ComponentProps,
  type MouseEvent,
  type ReactNode,
  useMemo,
  useSyncExternalStore,
} from 'react'

export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', to)
  dispatchEvent(new PopStateEvent('popstate'))
}

function subscribe(changed: () => void): () => void {
  addEventListener('popstate', changed)
  return () => removeEventListener('popstate', changed)
}

export function useLocation(): URL {
  const href = useSyncExternalStore(subscribe, () => location.href)
  return useMemo(() => new URL(href), [href])
}

/** The parts of the path: `['sessions', 'a1']` at /sessions/a1. A new query does not render again. */
export function usePath(): string[] {
  const pathname = useSyncExternalStore(subscribe, () => location.pathname)
  return useMemo(() => pathname.split('/').filter(Boolean).map(decodeURIComponent), [pathname])
}

type Params = Record<string, string | undefined>

/** The current address with some query parameters changed. An empty value removes one. */
export function withParams(changes: Record<string, string | number | undefined>): string {
  const { pathname, searchParams } = new URL(location.href)
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined || value === '') searchParams.delete(name)
    else searchParams.set(name, `${value}`)
  }
  return searchParams.size > 0 ? `${pathname}?${searchParams}` : pathname
}

const setParams = (changes: Parameters<typeof withParams>[0]): void =>
  navigate(withParams(changes), { replace: true })

/** A view's state in the URL's query. Changing it adds no entry to the history. */
export function useParams(): [Params, typeof setParams] {
  const url = useLocation()
  return [useMemo(() => Object.fromEntries(url.searchParams), [url]), setParams]
}

export function Link({
  to,
  current,
  onClick,
  ...props
}: ComponentProps<'a'> & { to: string; current?: boolean }): ReactNode {
  const follow = (event: MouseEvent<HTMLAnchorElement>): void => {
    onClick?.(event)
    if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey) return
    event.preventDefault()
    navigate(to)
  }
  return <a {...props} href={to} onClick={follow} aria-current={current ? 'page' : undefined} />
}
