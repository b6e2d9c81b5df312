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
import type { ComponentType } from 'react'
import { onDemand } from '../ui/on-demand.tsx'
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
    Page: onDemand(async () => ({
      default: (await import('../session/new-session.tsx')).NewSession,
    })),
    offered: ({ can }) => can('run'),
  },
  {
    name: 'inbox',
    label: 'Inbox',
    icon: Inbox,
    group: 'work',
    Page: onDemand(() => import('../inbox/page.tsx')),
  },
  {
    name: 'sessions',
    label: 'Sessions',
    icon: MessagesSquare,
    group: 'work',
    Page: onDemand(() => import('../sessions/page.tsx')),
  },
  {
    name: 'agents',
    label: 'Agents',
    icon: Bot,
    group: 'build',
    Page: onDemand(() => import('../agents/page.tsx')),
  },
  {
    name: 'evals',
    label: 'Evals',
    icon: FlaskConical,
    group: 'build',
    Page: onDemand(() => import('../evals/page.tsx')),
  },
  {
    name: 'schedules',
    label: 'Schedules',
    icon: CalendarClock,
    group: 'build',
    Page: onDemand(() => import('../schedules/page.tsx')),
  },
  {
    name: 'usage',
    label: 'Usage',
    icon: ChartColumn,
    group: 'build',
    Page: onDemand(() => import('../usage/page.tsx')),
  },
  {
    name: 'memories',
    label: 'Memories',
    icon: Brain,
    group: 'settings',
    Page: onDemand(() => import('../memories/page.tsx')),
  },
  {
    name: 'credentials',
    label: 'Credentials',
    icon: LockKeyhole,
    group: 'settings',
    Page: onDemand(() => import('../credentials/page.tsx')),
    offered: ({ can }) => can('admin', 'run'),
  },
  {
    name: 'keys',
    label: 'Keys',
    icon: KeyRound,
    group: 'settings',
    Page: onDemand(() => import('../keys/page.tsx')),
    offered: ({ can }) => can('admin'),
  },
  {
    name: 'fleet',
    label: 'Fleet',
    icon: Server,
    group: 'settings',
    Page: onDemand(() => import('../fleet/page.tsx')),
    offered: ({ can }) => can('operate'),
  },
]
