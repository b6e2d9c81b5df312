/** Keeps what a person has typed and not sent, in local storage. */
import type { Me } from '@drover/contracts/fleet'

const PREFIX = 'drover.draft '

/** The key of one of the person's drafts. People who share a browser do not share drafts. */
export function draftKey({ tenant, owner, principal }: Me, ...name: string[]): string {
  return PREFIX + JSON.stringify([tenant, owner ?? principal, ...name])
}

/** Empty text removes the draft. So does full storage, or a reload would bring back an older one. */
export function storeDraft(key: string, text: string | null): void {
  try {
    localStorage.removeItem(key)
    if (text) localStorage.setItem(key, text)
  } catch (error) {
    console.warn(error)
  }
}

export function removeStoredDrafts(): void {
  for (const key of Object.keys(localStorage))
    if (key.startsWith(PREFIX)) localStorage.removeItem(key)
}
