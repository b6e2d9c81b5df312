import { PanelLeft } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from '../shell/router.tsx'
import { Button } from './button.tsx'
import { Store } from './store.ts'

/** Whether the navigation is open on a narrow screen, where it covers the page. */
export const drawerOpen = new Store(false)

interface PageProps {
  title: string
  /** The list that this page is an item of. */
  parent?: { to: string; label: string }
  /** What follows the title, such as badges. */
  detail?: ReactNode
  tabs?: ReactNode
  actions?: ReactNode
  children?: ReactNode
}

/** The frame of every view. Its children are a column that fills the window and does not scroll. */
export function Page({ title, parent, detail, tabs, actions, children }: PageProps): ReactNode {
  return (
    <>
      <title>{`${title} · Drover`}</title>
      <header className="page-header">
        <Button
          variant="quiet"
          className="icon narrow-only"
          icon={PanelLeft}
          aria-label="Menu"
          onPress={() => drawerOpen.set(true)}
        />
        <div className="page-title row">
          {parent && (
            <Link className="crumb" to={parent.to}>
              {parent.label}
            </Link>
          )}
          <h1 className="truncate">{title}</h1>
          {detail}
        </div>
        {tabs}
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </>
  )
}

/** Tabs are links, so the chosen one is in the URL. */
export function Tabs({
  label,
  tabs,
}: {
  label: string
  tabs: readonly { to: string; label: ReactNode; current: boolean }[]
}): ReactNode {
  return (
    <nav aria-label={label} className="tabs">
      {tabs.map(({ to, label, current }) => (
        <Link key={to} to={to} current={current}>
          {label}
        </Link>
      ))}
    </nav>
  )
}
