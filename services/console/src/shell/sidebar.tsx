import type { SessionState, SessionSummary } from '@drover/contracts/sessions'
import { type ReactNode, useEffect, useState } from 'react'
import { ago } from '../text/format.ts'
import { Await, useLoad, useSigned } from './data.tsx'
import { Link } from './router.tsx'

const STATES: SessionState[] = ['running', 'waiting', 'queued', 'idle']
const PAGE = 50
const THEME = 'drover.theme'

export function State({ state }: { state: string }): ReactNode {
  return <span className={`state ${state}`}>{state}</span>
}

function SessionList({ current }: { current?: string }): ReactNode {
  const { drover } = useSigned()
  const [filter, setFilter] = useState({ search: '', agent: '', state: '', pages: 1 })
  const change = (name: string) => (event: { target: { value: string } }) =>
    setFilter({ ...filter, [name]: event.target.value, pages: 1 })
  const agents = useLoad('agents', (signal) => drover.agents({ signal }))
  const sessions = useLoad(
    JSON.stringify(filter),
    async (signal) => {
      const query = {
        search: filter.search || undefined,
        agent: filter.agent || undefined,
        state: (filter.state || undefined) as SessionState | undefined,
        limit: PAGE,
      }
      const items: SessionSummary[] = []
      let after: string | null | undefined
      for (let page = 0; page < filter.pages && after !== null; page++) {
        const loaded = await drover.sessions({ ...query, after }, { signal })
        items.push(...loaded.items)
        after = loaded.next
      }
      return { items, more: after !== null }
    },
    1000,
  )
  return (
    <>
      <search className="filters">
        <input
          type="search"
          aria-label="Search sessions"
          placeholder="Search sessions"
          maxLength={200}
          value={filter.search}
          onChange={change('search')}
        />
        <select aria-label="Filter by agent" value={filter.agent} onChange={change('agent')}>
          <option value="">All agents</option>
          {agents.value?.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <select aria-label="Filter by state" value={filter.state} onChange={change('state')}>
          <option value="">Any state</option>
          {STATES.map((state) => (
            <option key={state}>{state}</option>
          ))}
        </select>
      </search>
      <nav aria-label="Sessions" className="sessions">
        <Await of={sessions}>
          {({ items, more }) => (
            <>
              {items.length === 0 && (
                <p className="empty">
                  {filter.search || filter.agent || filter.state
                    ? 'No session matches.'
                    : 'No sessions yet.'}
                </p>
              )}
              {items.map(({ id, title, agent, state, parent, updatedAt }) => (
                <Link key={id} to={`/sessions/${id}`} current={id === current}>
                  <span className="title">{title || 'Untitled'}</span>
                  <span className="muted">
                    {state !== 'idle' && <State state={state} />} {parent ? 'subagent' : agent} ·{' '}
                    {ago(updatedAt)}
                  </span>
                </Link>
              ))}
              {more && (
                <button
                  type="button"
                  onClick={() => setFilter({ ...filter, pages: filter.pages + 1 })}
                >
                  Show older
                </button>
              )}
            </>
          )}
        </Await>
      </nav>
    </>
  )
}

interface SidebarProps {
  page: string
  session?: string
  waiting: number
  onSignOut(): void
  onLeave(): void
}

export function Sidebar({ page, session, waiting, onSignOut, onLeave }: SidebarProps): ReactNode {
  const { me } = useSigned()
  const [theme, setTheme] = useState(localStorage.getItem(THEME) ?? 'system')
  useEffect(() => {
    localStorage.setItem(THEME, theme)
    document.documentElement.dataset.theme = theme
  }, [theme])
  useEffect(() => {
    addEventListener('popstate', onLeave)
    return () => removeEventListener('popstate', onLeave)
  }, [onLeave])
  return (
    <aside className="sidebar" aria-label="Navigation">
      <p className="brand">
        <img src="/icon.svg" alt="" width={22} height={22} /> Drover
      </p>
      <nav aria-label="Pages" className="pages">
        <Link to="/" current={page === ''}>
          New session
        </Link>
        <Link to="/inbox" current={page === 'inbox'}>
          Inbox {waiting > 0 && <span className="count">{waiting}</span>}
        </Link>
        {me.scopes.includes('admin') && me.tenant === 'default' && (
          <Link to="/fleet" current={page === 'fleet'}>
            Fleet
          </Link>
        )}
      </nav>
      <SessionList current={session} />
      <footer className="row">
        <span className="muted grow" title={`${me.principal}, in the tenant ${me.tenant}`}>
          {me.principal}
        </span>
        <select aria-label="Theme" value={theme} onChange={(event) => setTheme(event.target.value)}>
          <option value="system">System</option>
          <option value="light">Light</option>
          <option value="dark">Dark</option>
        </select>
        <button type="button" onClick={onSignOut}>
          Sign out
        </button>
      </footer>
    </aside>
  )
}
