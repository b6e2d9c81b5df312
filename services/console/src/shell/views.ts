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

type Load = () => Promise<{ default: ComponentType<ViewProps> }>
const older = import.meta.glob<any>(['../inbox/inbox.tsx', '../fleet/fleet.tsx'])
const pages = {
  '../inbox/page.tsx': async () => {
    const { InboxPage, useWaiting } = await older['../inbox/inbox.tsx']?.()
    return { default: () => InboxPage({ waiting: useWaiting() }) }
  },
  '../fleet/page.tsx': async () => ({ default: (await older['../fleet/fleet.tsx']?.()).FleetPage }),
  ...import.meta.glob('../*/page.tsx'),
} as Record<string, Load>
const page = (folder: string) => {
  const load = pages[`../${folder}/page.tsx`]
  return load && lazy(load)
}

export const VIEWS = [
  {
    name: '',
    label: 'New session',
    icon: SquarePen,
    group: 'work',
    Page: lazy(async () => ({ default: (await import('../session/new-session.tsx')).NewSession })),
    offered: ({ can }: Person) => can('run'),
  },
  { name: 'inbox', label: 'Inbox', icon: Inbox, group: 'work', Page: page('inbox') },
  {
    name: 'sessions',
    label: 'Sessions',
    icon: MessagesSquare,
    group: 'work',
    Page: page('sessions'),
  },
  { name: 'agents', label: 'Agents', icon: Bot, group: 'build', Page: page('agents') },
  { name: 'evals', label: 'Evals', icon: FlaskConical, group: 'build', Page: page('evals') },
  {
    name: 'schedules',
    label: 'Schedules',
    icon: CalendarClock,
    group: 'build',
    Page: page('schedules'),
  },
  { name: 'usage', label: 'Usage', icon: ChartColumn, group: 'build', Page: page('usage') },
  { name: 'memories', label: 'Memories', icon: Brain, group: 'settings', Page: page('memories') },
  {
    name: 'credentials',
    label: 'Credentials',
    icon: LockKeyhole,
    group: 'settings',
    Page: page('credentials'),
    offered: ({ can }: Person) => can('admin', 'run'),
  },
  {
    name: 'keys',
    label: 'Keys',
    icon: KeyRound,
    group: 'settings',
    Page: page('keys'),
    offered: ({ can }: Person) => can('admin'),
  },
  {
    name: 'fleet',
    label: 'Fleet',
    icon: Server,
    group: 'settings',
    Page: page('fleet'),
    offered: ({ can }: Person) => can('operate'),
  },
].filter(({ Page }) => Page) as View[]
