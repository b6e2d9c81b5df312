import { ApiError, Drover } from '@drover/client'
import { type ReactNode, useEffect, useMemo, useState } from 'react'
import { FleetPage } from '../fleet/fleet.tsx'
import { InboxPage, useWaiting } from '../inbox/inbox.tsx'
import { NewSession } from '../session/new-session.tsx'
import { SessionPage } from '../session/session.tsx'
import { Await, Failure, Signed, useLoad } from './data.tsx'
import { useLocation } from './router.tsx'
import { Sidebar } from './sidebar.tsx'

const KEY = 'drover.key'

/**
 * Reads the key from the link that `up` prints, and removes it from the address bar. It is in the
 * URL's fragment, which browsers never send.
 */
function initialKey(): string | null {
  const linked = new URLSearchParams(location.hash.slice(1)).get('key')
  if (linked) {
    localStorage.setItem(KEY, linked)
    history.replaceState(null, '', location.pathname + location.search)
  }
  return localStorage.getItem(KEY)
}

export function App(): ReactNode {
  const [key, setKey] = useState(initialKey)
  const drover = useMemo(
    () => new Drover({ url: location.origin, key: key ?? '', retryMs: Infinity }),
    [key],
  )
  const me = useLoad(key ?? '', async (signal) => (key ? drover.me({ signal }) : null))
  const signed = useMemo(() => me.value && { drover, me: me.value }, [drover, me.value])
  const offline = useOffline()
  const changeKey = (next: string | null): void => {
    if (next) localStorage.setItem(KEY, next)
    else localStorage.removeItem(KEY)
    setKey(next)
  }
  useEffect(() => {
    const signIn = (): void => setKey(initialKey())
    addEventListener('hashchange', signIn)
    return () => removeEventListener('hashchange', signIn)
  }, [])

  return (
    <>
      <div role="status" className="offline">
        {offline && <p>Drover cannot be reached. Reconnecting…</p>}
      </div>
      {!key || me.error ? (
        <SignIn error={me.error} onKey={changeKey} />
      ) : (
        <Await of={{ value: signed ?? undefined }}>
          {(value) => (
            <Signed value={value}>
              <Shell onSignOut={() => changeKey(null)} />
            </Signed>
          )}
        </Await>
      )}
    </>
  )
}

/** Polls the server, because a broken event stream may raise no error. */
function useOffline(): boolean {
  const ready = useLoad(
    'ready',
    async () =>
      (await fetch('/readyz', { signal: AbortSignal.timeout(1200), cache: 'no-store' })).ok,
    700,
  )
  return ready.error !== undefined || ready.value === false
}

function SignIn({ error, onKey }: { error?: Error; onKey(key: string): void }): ReactNode {
  return (
    <main className="centred">
      <form className="stack" action={(form) => onKey(`${form.get('key')}`.trim())}>
        <h1>Sign in to Drover</h1>
        <label className="stack">
          API key
          <input name="key" type="password" required autoComplete="current-password" />
        </label>
        {error && (
          <Failure
            error={error instanceof ApiError ? error : new Error('that is not an API key')}
          />
        )}
        <button type="submit" className="primary">
          Sign in
        </button>
        <p className="muted">
          <code>drover up</code> prints a link that signs you in. <code>drover keys</code> makes
          more keys.
        </p>
      </form>
    </main>
  )
}

function Shell({ onSignOut }: { onSignOut(): void }): ReactNode {
  const { pathname } = useLocation()
  const [, page = '', id, view = 'chat'] = pathname.split('/')
  const waiting = useWaiting()
  // On a narrow screen the menu covers the page, so it closes on navigation.
  const [menuAt, setMenuAt] = useState<string>()
  const menu = menuAt === pathname
  return (
    <div className="shell" data-menu={menu}>
      <button
        type="button"
        className="menu"
        aria-expanded={menu}
        onClick={() => setMenuAt(menu ? undefined : pathname)}
      >
        {menu ? 'Close' : 'Menu'}
      </button>
      <Sidebar
        page={page}
        session={id}
        waiting={waiting.value?.length ?? 0}
        onSignOut={onSignOut}
        onLeave={() => setMenuAt(undefined)}
      />
      <main>
        {page === 'sessions' && id ? (
          <SessionPage key={id} id={id} view={view} />
        ) : page === 'inbox' ? (
          <InboxPage waiting={waiting} />
        ) : page === 'fleet' ? (
          <FleetPage />
        ) : (
          <NewSession />
        )}
      </main>
    </div>
  )
}
