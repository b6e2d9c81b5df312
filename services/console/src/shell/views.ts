import {
  Bot,
  Brain,
  CalendarClock,
  ChartColumn,
  FlaskConical,
  Inbox,
  KeyRound,
  LockKeyhole,
  type LucideIcon,
  MessagesSquare,
  Server,
  SquarePen,
} from 'lucide-react'
import { type ComponentType, lazy } from 'react'
import type { Person } from './signed.ts'

export interface ViewProps {
  /** The parts of the path after the view's own: `['a1', 'workspace']` at /sessions/a1/workspace. */
  path: string[]
}

export interface View {
  /** The first part of its path. */
  name: string
  label: string
  icon: LucideIcon
  group: 'work' | 'build' | 'settings'
  Page: ComponentType<ViewProps>
  /** By default, everyone is offered it. */
  offered?(person: Person): boolean
}

export const VIEWS: readonly View[] = [
  {
    name: '',
    label: 'New session',
    icon: SquarePen,
    group: 'work',
    Page: lazy(async () => ({ default: (await import('../session/new-session.tsx')).NewSession })),
    offered: ({ can }) => can('run'),
  },
  {
    name: 'inbox',
    label: 'Inbox',
    icon: Inbox,
    group: 'work',
    Page: lazy(() => import('../inbox/page.tsx')),
  },
  {
    name: 'sessions',
    label: 'Sessions',
    icon: MessagesSquare,
    group: 'work',
    Page: lazy(() => import('../sessions/page.tsx')),
  },
  {
    name: 'agents',
    label: 'Agents',
    icon: Bot,
    group: 'build',
    Page: lazy(() => import('../agents/page.tsx')),
  },
  {
    name: 'evals',
    label: 'Evals',
    icon: FlaskConical,
    group: 'build',
    Page: lazy(() => import('../evals/page.tsx')),
  },
  {
    name: 'schedules',
    label: 'Schedules',
    icon: CalendarClock,
    group: 'build',
    Page: lazy(() => import('../schedules/page.tsx')),
  },
  {
    name: 'usage',
    label: 'Usage',
    icon: ChartColumn,
    group: 'build',
    Page: lazy(() => import('../usage/page.tsx')),
  },
  {
    name: 'memories',
    label: 'Memories',
    icon: Brain,
    group: 'settings',
    Page: lazy(() => import('../memories/page.tsx')),
  },
  {
    name: 'credentials',
    label: 'Credentials',
    icon: LockKeyhole,
    group: 'settings',
    Page: lazy(() => import('../credentials/page.tsx')),
    offered: ({ can }) => can('admin', 'run'),
  },
  {
    name: 'keys',
    label: 'Keys',
    icon: KeyRound,
    group: 'settings',
    Page: lazy(() => import('../keys/page.tsx')),
    offered: ({ can }) => can('admin'),
  },
  {
    name: 'fleet',
    label: 'Fleet',
    icon: Server,
    group: 'settings',
    Page: lazy(() => import('../fleet/page.tsx')),
    offered: ({ can }) => can('operate'),
  },
]
