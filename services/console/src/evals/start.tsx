import type { Drover, SessionSummary } from '@drover/client'
import { MessagesSquare } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { AgentSelect, AgentVersionSelect } from '../agents/agent-select.tsx'
import { titleOf } from '../sessions/queries.ts'
import { usePages, useWrite } from '../shell/api.ts'
import { fewAtOnce } from '../shell/few-at-once.ts'
import { Link, navigate, useParams } from '../shell/router.tsx'
import { plural } from '../text/format.ts'
import { Button } from '../ui/button.tsx'
import { explain } from '../ui/explain.ts'
import { Checkbox, SearchField, TextField } from '../ui/fields.tsx'
import { Page } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { type Column, Table } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { toast } from '../ui/toast.tsx'
import { EVALS, evalPath, MAX_SESSIONS } from './links.ts'
import '../ui/form.css'

const NEWEST = 20

const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' })

/** A subagent is rerun with its parent, and a session with no finished turn has nothing to play. */
const isPlayable = ({ parent, reason }: SessionSummary): boolean => !parent && reason !== undefined

/** Starts a rerun of each session, and returns the errors of those that were refused. */
async function startAll(
  drover: Drover,
  sessions: string[],
  request: { agent?: string; label: string; idempotencyKey: string },
): Promise<Error[]> {
  const errors: Error[] = []
  await fewAtOnce(sessions, (id) =>
    drover
      .session(id)
      .rerun(request)
      .catch((error: Error) => errors.push(error)),
  )
  return errors
}

export function StartEval(): ReactNode {
  const [{ agent, by, q = '', session }, setParams] = useParams()
  const [chosen, setChosen] = useState(new Set(session ? [session] : []))
  const [name, setName] = useState('')
  // These make a second press find the reruns of the first, and not pay again.
  const [[openedAt, idempotencyKey]] = useState(
    () => [moment.format(), `eval-${Math.random()}`] as const,
  )
  const sessions = usePages(
    ['eval-sessions', session, by, q],
    async (drover, after, request) =>
      session
        ? { items: [await drover.session(session).get(request)], next: null }
        : drover.sessions({ agent: by, q: q.trim() || undefined, after, limit: 100 }, request),
    { keepPrevious: true },
  )
  const playable = sessions.data?.filter(isPlayable) ?? []

  const start = useWrite(async (drover) => {
    const label = `${name.trim() || agent || 'Same agents'}, ${openedAt}`
    const errors = await startAll(drover, [...chosen].reverse(), { agent, label, idempotencyKey })
    if (errors.length === chosen.size) throw errors[0]
    if (errors[0])
      toast(
        new Error(`${plural(errors.length, 'session')} could not be rerun. ${explain(errors[0])}`),
      )
    navigate(evalPath(label))
  })

  const columns: Column<SessionSummary>[] = [
    {
      header: 'Session',
      cell: ({ id, title }) => (
        <Checkbox
          checked={chosen.has(id)}
          onChange={() => setChosen(chosen.symmetricDifference(new Set([id])))}
        >
          <span className="truncate">{titleOf({ title })}</span>
        </Checkbox>
      ),
    },
    { header: 'Agent', width: '12rem', wideOnly: true, cell: ({ agent }) => agent },
    { header: 'Last active', width: '7rem', cell: ({ updatedAt }) => <Time at={updatedAt} /> },
  ]
  const isTooMany = chosen.size > MAX_SESSIONS
  return (
    <Page title="New eval" parent={EVALS}>
      <div className="toolbar eval-settings">
        <AgentVersionSelect
          label="Agent to try"
          none="Each session's own, as it is now"
          value={agent}
          onChange={(agent) => setParams({ agent })}
        />
        <TextField
          label="Name of the eval"
          placeholder="Optional"
          maxLength={150}
          value={name}
          onChange={setName}
        />
      </div>
      <div className="toolbar filters">
        {session ? (
          <Button onPress={() => setParams({ session: undefined })}>Add other sessions</Button>
        ) : (
          <>
            <SearchField label="Search sessions" value={q} onChange={(q) => setParams({ q })} />
            <AgentSelect
              label="Recorded by"
              hideLabel
              none="Recorded by any agent"
              prefix="Recorded by "
              value={by}
              onChange={(by) => setParams({ by })}
            />
            <span className="grow wide-only" />
            <Button
              variant="quiet"
              isDisabled={chosen.size === 0}
              onPress={() => setChosen(new Set())}
            >
              Choose none
            </Button>
            <Button
              isDisabled={playable.length === 0 || sessions.isPlaceholderData}
              onPress={() => setChosen(new Set(playable.slice(0, NEWEST).map(({ id }) => id)))}
            >
              Choose the newest {NEWEST}
            </Button>
          </>
        )}
      </div>
      <Await of={sessions}>
        {() => {
          if (playable.length > 0)
            return (
              <Table
                label="Sessions to rerun"
                items={playable}
                columns={columns}
                keyOf={({ id }) => id}
                onEnd={sessions.more}
              />
            )
          return (
            <Empty icon={MessagesSquare} title="No session to rerun">
              <p>A session needs a finished turn, and must not be a subagent's.</p>
              {sessions.more ? (
                <Button onPress={sessions.more}>Look further back</Button>
              ) : (
                <Link to="/">Start a session</Link>
              )}
            </Empty>
          )
        }}
      </Await>
      <div className="toolbar eval-start">
        <span className="muted grow">
          {isTooMany
            ? `An eval takes at most ${MAX_SESSIONS} sessions here.`
            : 'No tool reaches the outside. The model is really called, and is paid for.'}
        </span>
        <Button
          variant="primary"
          isDisabled={chosen.size === 0 || isTooMany}
          isPending={start.isPending}
          onPress={() => start.mutate()}
        >
          Rerun {plural(chosen.size, 'session')}
        </Button>
      </div>
    </Page>
  )
}
