import type { Timing } from '@drover/contracts/schedules'
import type { ReactNode } from 'react'
import { useApi } from '../shell/api.ts'
import { Notice } from '../ui/badge.tsx'
import { explain } from '../ui/explain.ts'
import { Select, TextField } from '../ui/fields.tsx'
import { Await } from '../ui/states.tsx'
import { ComingTimes } from './coming-times.tsx'
import { describeTiming, type TimingForm, timingOf, UNITS } from './timing.ts'

const KINDS = [
  ['cron', 'At set times'],
  ['every', 'At an interval'],
  ['at', 'Once'],
] as const

const ZONES = ['UTC', ...Intl.supportedValuesOf('timeZone')]

/** The times come from the server, so they are those that the schedule will have. */
function Preview({ timing }: { timing: Timing }): ReactNode {
  const preview = useApi(
    ['timing', timing],
    async (drover, request) => ({ timing, times: await drover.schedules.preview(timing, request) }),
    { keepPrevious: true },
  )
  if (preview.error) return <Notice tone="warning">{explain(preview.error)}</Notice>
  return (
    <Await of={preview}>
      {({ timing, times }) => (
        <>
          <strong>{describeTiming(timing)}</strong>
          <ComingTimes times={times} zone={timing.timezone} />
        </>
      )}
    </Await>
  )
}

export function TimingFields({
  form,
  onChange,
}: {
  form: TimingForm
  onChange(form: TimingForm): void
}): ReactNode {
  const bind = <Key extends keyof TimingForm>(key: Key) => ({
    value: form[key],
    onChange: (value: string) => onChange({ ...form, [key]: value }),
  })
  const timing = timingOf(form)
  return (
    <div className="field-grid">
      <div className="stack">
        <Select label="When" options={KINDS} {...bind('kind')} />
        {form.kind === 'cron' && (
          <>
            <TextField
              label="Cron expression"
              description="Minute, hour, day of the month, month and day of the week"
              isRequired
              spellCheck="false"
              {...bind('cron')}
            />
            <Select
              label="Time zone"
              options={[...new Set([...ZONES, form.timezone])]}
              {...bind('timezone')}
            />
          </>
        )}
        {form.kind === 'every' && (
          <>
            <TextField
              label="Every"
              inputMode="decimal"
              validate={(text) => (+text > 0 ? null : 'Give a number above 0.')}
              {...bind('every')}
            />
            <Select
              label="Unit"
              options={Object.keys(UNITS).map((unit) => [unit, `${unit}s`])}
              {...bind('unit')}
            />
          </>
        )}
        {form.kind === 'at' && (
          <TextField
            label="Time"
            description="In this device's time zone"
            type="datetime-local"
            isRequired
            {...bind('at')}
          />
        )}
      </div>
      <section className="card stack timing-preview" aria-label="Coming times" aria-live="polite">
        {timing ? (
          <Preview timing={timing} />
        ) : (
          <p className="muted">Its first times will be shown here.</p>
        )}
      </section>
    </div>
  )
}
