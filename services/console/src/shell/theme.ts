import { Store } from '../ui/store.ts'

const KEY = 'drover.theme'

/** `system`, `light` or `dark`. */
export const theme = new Store('system')

function applyTheme(): void {
  theme.set(localStorage.getItem(KEY) ?? 'system')
  document.documentElement.dataset.theme = theme.get()
}

export function chooseTheme(name: string): void {
  localStorage.setItem(KEY, name)
  applyTheme()
}

applyTheme()
addEventListener('storage', applyTheme)
