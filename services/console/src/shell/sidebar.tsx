import { ChevronsUpDown, LogOut, Monitor, Moon, Sun } from 'lucide-react'
import type { ReactNode } from 'react'
import { MenuSection, Separator } from 'react-aria-components/Menu'
import { useWaitingCount } from '../inbox/queries.ts'
import { RecentSessions } from '../sessions/recent.tsx'
import { leave } from '../sign-in/flow.ts'
import { Badge } from '../ui/badge.tsx'
import { Button } from '../ui/button.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { useStore } from '../ui/store.ts'
import { Link, usePath } from './router.tsx'
import { useSigned } from './signed.ts'
import { chooseTheme, theme } from './theme.ts'
import { VIEWS } from './views.ts'

function InboxCount(): ReactNode {
  const count = useWaitingCount() ?? 0
  return count > 0 && <Badge tone="warning">{count.toLocaleString()}</Badge>
}

function Account(): ReactNode {
  const { me, name } = useSigned()
  const trigger = (
    <Button variant="quiet" className="account" aria-label={`Account: ${name} ${me.tenant}`}>
      <span className="avatar" data-initial={[...name][0]} />
      <span className="truncate">{name}</span> <span className="tenant truncate">{me.tenant}</span>
      <ChevronsUpDown />
    </Button>
  )
  return (
    <Menu label="Account" trigger={trigger}>
      <MenuSection
        aria-label="Theme"
        selectionMode="single"
        disallowEmptySelection
        selectedKeys={[useStore(theme)]}
        onSelectionChange={([chosen]) => chooseTheme(`${chosen}`)}
      >
        <MenuItem id="system" icon={Monitor}>
          System theme
        </MenuItem>
        <MenuItem id="light" icon={Sun}>
          Light
        </MenuItem>
        <MenuItem id="dark" icon={Moon}>
          Dark
        </MenuItem>
      </MenuSection>
      <Separator />
      <MenuItem icon={LogOut} onAction={leave}>
        Sign out
      </MenuItem>
    </Menu>
  )
}

export function Sidebar(): ReactNode {
  const person = useSigned()
  const [current = '', item] = usePath()
  const session = current === 'sessions' ? item : undefined
  const groups = Map.groupBy(
    VIEWS.filter(({ offered }) => offered?.(person) ?? true),
    ({ group }) => group,
  )
  return (
    <div className="sidebar">
      <p className="brand row">
        <img src="/icon.svg" alt="" width={20} height={20} /> Drover
      </p>
      <nav aria-label="Pages" className="stack">
        {[...groups].map(([group, views]) => (
          <div key={group}>
            {views.map(({ name, label, icon: Icon }) => (
              <Link
                key={name}
                to={`/${name}`}
                className="place"
                current={name === current && !session}
              >
                <Icon />
                <span className="grow">{label}</span> {name === 'inbox' && <InboxCount />}
              </Link>
            ))}
          </div>
        ))}
      </nav>
      <RecentSessions current={session} />
      <Account />
    </div>
  )
}
