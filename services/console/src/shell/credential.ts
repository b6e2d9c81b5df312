const KEY = 'drover.key'

export function changeKey(key: string | null): void {
  if (key) localStorage.setItem(KEY, key)
  else localStorage.removeItem(KEY)
  location.reload()
}

function takeLinkedKey(): boolean {
  const linked = new URLSearchParams(location.hash.slice(1)).get('key')
  if (!linked) return false
  localStorage.setItem(KEY, linked)
  history.replaceState(null, '', location.pathname + location.search)
  return true
}

takeLinkedKey()
addEventListener('hashchange', () => takeLinkedKey() && location.reload())

export const token = (): string => localStorage.getItem(KEY) ?? ''
