import { Transcript } from '@drover/session/transcript'
import { CornerDownRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { SessionBadge } from '../sessions/state.tsx'
import { useApi } from '../shell/api.ts'
import { CallTitle } from './calls/call.tsx'

/** Enough of a log's end to hold its latest step. */
const LATEST_EVENTS = 30

/** What a running subagent is doing. It has no stream of its own, since many may run at once. */
export function SubagentActivity({ id }: { id: string }): ReactNode {
  const { data } = useApi(
    ['activity', id],
    async (drover, request) => {
      const session = drover.session(id)
      const summary = await session.get(request)
      const transcript = new Transcript()
      const after = Math.max(0, summary.head - LATEST_EVENTS)
      for await (const page of session.pages({ after, ...request }))
        for (const event of page) transcript.apply(event)
      const calls = transcript.entries.filter((entry) => entry.kind === 'call')
      return { summary, call: calls.findLast(({ status }) => status !== 'pending') }
    },
    { session: id },
  )
  return (
    <p className="subagent-activity row">
      <CornerDownRight />
      {data ? <SessionBadge session={data.summary} /> : 'Starting…'}
      {data?.call && <CallTitle {...data.call} />}
    </p>
  )
}
