import { ApiError } from '@drover/client'
import type { SignInProvider } from '@drover/contracts/sign-in'
import { Store } from '../ui/store.ts'
import type { Oidc } from './oidc.ts'

/** An API key, or the provider that has the person's tokens. */
const SAVED = { key: 'drover.key', provider: 'drover.provider' }

/**
 * A page has one credential for its whole life. Signing in loads a new page, so that nobody's
 * cached data or retried request can reach the next person.
 */
export type Credential = string | Oidc

/** Set once this page's credential is gone, with the error that ended it, if any. */
export const signedOut = new Store<{ error?: Error } | undefined>(undefined)

export const oidcOf = async (provider: SignInProvider): Promise<Oidc> =>
  new (await import('./oidc.ts')).Oidc(provider)

let credential: Promise<Credential | null> | undefined

export function currentCredential(): Promise<Credential | null> {
  credential ??= Promise.try(async () => {
    const provider = localStorage.getItem(SAVED.provider)
    return provider ? oidcOf(JSON.parse(provider)) : localStorage.getItem(SAVED.key)
  })
  return credential
}

export async function token(): Promise<string> {
  const current = await currentCredential()
  if (!current || signedOut.get())
    throw new ApiError({ status: 401, code: 'UNAUTHORIZED', detail: 'you are signed out' })
  return typeof current === 'string' ? current : current.token()
}

/** Saves the credential that pages use from now on. */
export async function save(next: string | SignInProvider): Promise<void> {
  const provider = localStorage.getItem(SAVED.provider)
  if (provider && typeof next === 'string') await (await oidcOf(JSON.parse(provider))).end()
  localStorage.removeItem(typeof next === 'string' ? SAVED.provider : SAVED.key)
  if (typeof next === 'string') localStorage.setItem(SAVED.key, next)
  // The time makes it a change for other tabs, even if the provider is the same.
  else localStorage.setItem(SAVED.provider, JSON.stringify({ ...next, since: Date.now() }))
}

/** Signs every tab out. */
export async function signOut(error?: Error): Promise<void> {
  if (signedOut.get()) return
  signedOut.set({ error })
  const current = await currentCredential()
  for (const name of Object.values(SAVED)) localStorage.removeItem(name)
  if (current instanceof Object) await current.end()
}

addEventListener('storage', ({ key, newValue }) => {
  if (key !== null && !Object.values(SAVED).includes(key)) return
  signedOut.set(signedOut.get() ?? {})
  if (newValue) location.reload()
})
