import type { Drover, Schedule } from '@drover/client'
import { textOf } from '@drover/contracts/content'
import type { ReactNode } from 'react'
import { AgentVersionSelect } from '../agents/agent-select.tsx'
import { useWrite } from '../shell/api.ts'
import { Link, navigate } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { Notice } from '../ui/badge.tsx'
import { Button } from '../ui/button.tsx'
import { useDraft } from '../ui/draft.ts'
import { Select, TextField } from '../ui/fields.tsx'
import { DraftNote, IdField, NEW, refuseTaken } from '../ui/form.tsx'
import { Failure } from '../ui/states.tsx'
import { type TimingForm, timingForm, timingOf } from './timing.ts'
import { TimingFields } from './timing-fields.tsx'

export const OVERLAPS = { skip: 'Skip that time', queue: 'Run afterwards' }

/** The fields that the person has touched. */
interface Edits {
  id?: string
  timing?: TimingForm
  message?: string
  agent?: string
  session?: string
  overlap?: Schedule['overlap']
}

/** Applies the edits to the schedule as it is now, so that all else stays as it was. */
async function save(
  { schedules }: Drover,
  id: string,
  edits: Edits,
  isNew: boolean,
): Promise<void> {
  if (isNew) await refuseTaken(id, schedules.get(id))
  const old: Partial<Schedule> = isNew ? {} : await schedules.get(id)
  const { cron, timezone, everySeconds, at, run } = old
  await schedules.set(id, {
    ...(isNew || edits.timing
      ? timingOf(edits.timing ?? timingForm({}))
      : { cron, timezone, everySeconds, at }),
    overlap: edits.overlap ?? old.overlap,
    paused: old.pausedBy === 'caller',
    run: {
      ...run,
      content: edits.message ?? run?.content ?? '',
      agent: (edits.agent ?? run?.agent) || undefined,
      session: (edits.session ?? run?.session) || undefined,
    },
  })
}

export function Editor({ schedule }: { schedule?: Schedule }): ReactNode {
  const { me } = useSigned()
  const [draft, keep] = useDraft<Edits>(`schedule ${schedule?.id ?? NEW}`)
  const edits = draft ?? {}
  const { run, principal } = schedule ?? {}
  const id = schedule?.id ?? edits.id ?? ''
  const bind = <Key extends keyof Edits>(key: Key, stored: NonNullable<Edits[Key]>) => ({
    value: edits[key] ?? stored,
    onChange: (value: Edits[Key]) => keep({ ...edits, [key]: value }),
  })
  const timing = bind('timing', timingForm(schedule ?? {}))
  const write = useWrite((drover) => save(drover, id, edits, !schedule), {
    inline: true,
    onSuccess() {
      keep()
      navigate(`/schedules/${id}`)
    },
  })
  return (
    <form
      className="form-page"
      onSubmit={(event) => {
        event.preventDefault()
        if (!write.isPending) write.mutate()
      }}
    >
      <div className="scroll">
        <div className="column stack">
          {principal && principal !== me.principal && (
            <Notice tone="warning">
              It now acts for {principal}. Once you save it, it is yours, and acts for{' '}
              {me.principal}.
            </Notice>
          )}
          {!schedule && <IdField label="Name" isRequired autoFocus {...bind('id', '')} />}
          <TextField
            label="Message"
            description="What the agent is sent each time"
            rows={4}
            isRequired
            {...bind('message', textOf(run?.content ?? ''))}
          />
          <TimingFields form={timing.value} onChange={timing.onChange} />
          <div className="field-grid">
            <AgentVersionSelect
              label="Agent"
              none="The default, or the session's own"
              {...bind('agent', run?.agent ?? '')}
            />
          </div>
          <div className="field-grid">
            <IdField
              label="Session"
              placeholder="A new one each time"
              description="Give an id to send every run to one session"
              {...bind('session', run?.session ?? '')}
            />
            <Select<Schedule['overlap']>
              label="If the last run is still going"
              options={Object.entries(OVERLAPS) as [Schedule['overlap'], string][]}
              {...bind('overlap', schedule?.overlap ?? 'skip')}
            />
          </div>
        </div>
      </div>
      {write.error && (
        <div className="column">
          <Failure error={write.error} />
        </div>
      )}
      <div className="actions">
        {draft ? (
          <DraftNote onDiscard={keep} />
        ) : (
          <Link className="button" to={schedule ? `/schedules/${id}` : '/schedules'}>
            Cancel
          </Link>
        )}
        <Button type="submit" variant="primary" isPending={write.isPending}>
          Save
        </Button>
      </div>
    </form>
  )
}
