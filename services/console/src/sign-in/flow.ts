import { Drover } from '@drover/client'
import type { SignInProvider } from '@drover/contracts/sign-in'
import { forgetDrafts } from '../chat/drafts.ts'
import { explain } from '../ui/explain.ts'
import { toast } from '../ui/toast.tsx'
import { currentCredential, oidcOf, save, signedOut, signOut } from './credential.ts'

/** The provider that this tab has gone to. */
const PENDING = 'drover.signing-in'
/** Set after a sign-out, so that the provider does not sign the same person in unasked. */
const ASK_WHO = 'drover.ask-who'

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]']

function holderOf(key: string): ReturnType<Drover['me']> {
  if (!/^[!-~]+$/.test(key)) throw new Error('that is not an API key')
  return new Drover({ url: location.origin, key, retryMs: 10_000 }).me()
}

/** Saves a key only if Drover accepts it, so that a bad one never replaces a good one. */
export async function saveKey(key: string): Promise<void> {
  await holderOf(key)
  await save(key)
}

/** On a shared server, a stranger could send a link with their own key, and read what is typed next. */
async function saveLinkedKey(key: string): Promise<void> {
  const { principal, tenant } = await holderOf(key)
  const question = `Sign in as ${principal}, in the tenant ${tenant}? Whoever made this link can see what you do there.`
  if (LOOPBACK.includes(location.hostname) || confirm(question)) await save(key)
}

export async function goToProvider(provider: SignInProvider): Promise<void> {
  sessionStorage.setItem(PENDING, JSON.stringify(provider))
  const askWho = localStorage.getItem(ASK_WHO) !== null
  await (await oidcOf(provider)).start({ askWho }).catch((cause) => {
    throw new Error('the identity provider cannot be reached', { cause })
  })
}

/** Signs out because the person wants to, which also erases their drafts. */
export async function leave(): Promise<void> {
  localStorage.setItem(ASK_WHO, '')
  await Promise.all([signOut(), forgetDrafts()])
}

/** Signs out someone whom Drover does not let in, so that they can choose another account. */
export function turnAway(error: Error): Promise<void> {
  localStorage.setItem(ASK_WHO, '')
  return signOut(error)
}

async function returnFromProvider(): Promise<void> {
  const provider: SignInProvider | null = JSON.parse(sessionStorage.getItem(PENDING) ?? 'null')
  sessionStorage.removeItem(PENDING)
  let path = '/'
  try {
    if (!provider) return
    path = await (await oidcOf(provider)).finish()
    localStorage.removeItem(ASK_WHO)
    await save(provider)
  } finally {
    history.replaceState(null, '', location.origin + path)
  }
}

/** The key in the link that `drover up` prints. Browsers never send a fragment. */
const linkedKey = (): string | null => new URLSearchParams(location.hash.slice(1)).get('key')
addEventListener('hashchange', () => linkedKey() && location.reload())

/** Takes the credential that the address brings, if any. It must finish before the first request. */
export async function arrive(): Promise<void> {
  const key = linkedKey()
  if (key) history.replaceState(null, '', location.origin + location.pathname + location.search)
  let error: Error | undefined
  try {
    if (key) await saveLinkedKey(key)
    else if (location.pathname === '/sign-in') await returnFromProvider()
  } catch (cause) {
    error = cause as Error
  }
  if (!(await currentCredential())) signedOut.set({ error })
  else if (error)
    toast(
      new Error(`That link did not sign you in, so you are still who you were. ${explain(error)}`),
    )
}
