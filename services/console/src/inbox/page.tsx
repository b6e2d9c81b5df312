import type { ReactNode } from 'react'
import type { ViewProps } from '../shell/views.ts'
import { integer } from '../text/format.ts'
import { Page, Tabs } from '../ui/page.tsx'
import { Await } from '../ui/states.tsx'
import { Decisions } from './decisions.tsx'
import { useQueue, useWaitingCount } from './queries.ts'
import { Waiting } from './waiting.tsx'

function Queue(): ReactNode {
  const queue = useQueue()
  return <Await of={queue.query}>{() => <Waiting {...queue} />}</Await>
}

export default function Inbox({ path: [tab] }: ViewProps): ReactNode {
  const isRecord = tab === 'decisions'
  const count = useWaitingCount()
  const waiting = count ? `Waiting (${integer(count)})` : 'Waiting'
  const tabs = [
    { to: '/inbox', label: waiting, current: !isRecord },
    { to: '/inbox/decisions', label: 'Decisions', current: isRecord },
  ]
  return (
    <Page title="Inbox" tabs={<Tabs label="Inbox" tabs={tabs} />}>
      {isRecord ? <Decisions /> : <Queue />}
    </Page>
  )
}
