import type { Cap } from '@drover/client'
import { type ReactNode, useState } from 'react'
import { useSigned } from '../shell/signed.ts'
import { FormDialog } from '../ui/dialog.tsx'
import { Select, TextField } from '../ui/fields.tsx'
import { IdField, refuseTaken, textIn } from '../ui/form.tsx'

interface Props {
  tenant: string
  /** Unset for a new one. */
  cap?: Cap
  onClose(): void
}

const matching = (pattern: RegExp, advice: string) => (text: string) =>
  pattern.test(text.trim()) ? null : advice

export function CapDialog({ tenant, cap, onClose }: Props): ReactNode {
  const { drover, me } = useSigned()
  const [period, setPeriod] = useState(cap?.period ?? 'month')

  async function save(form: FormData): Promise<void> {
    const id = cap?.id ?? `${form.get('id')}`
    const [cost, tokens] = ['cost', 'tokens']
      .map((name) => textIn(form, name))
      .map((text) => (text ? +text : undefined))
    if (cost === undefined && tokens === undefined)
      throw new Error('Give a cost, a number of tokens or both.')
    if (!cap) await refuseTaken(id, drover.caps.get(id, { tenant }))
    await drover.caps.set(
      id,
      { period, cost, tokens, agent: textIn(form, 'agent'), owner: textIn(form, 'owner') },
      { tenant },
    )
  }

  return (
    <FormDialog
      title={cap ? `Edit the cap ${cap.id}` : 'New cap'}
      action="Save"
      onSubmit={save}
      onClose={onClose}
    >
      {tenant !== me.tenant && (
        <p className="muted">The tenant {tenant} can read this cap, but not change it.</p>
      )}
      {!cap && <IdField label="Name" name="id" isRequired autoFocus />}
      <Select<Cap['period']>
        label="Period"
        value={period}
        onChange={setPeriod}
        options={[
          ['day', 'Each day, in UTC'],
          ['month', 'Each month, in UTC'],
        ]}
      />
      <div className="field-grid">
        <TextField
          label="Cost in US dollars"
          name="cost"
          inputMode="decimal"
          defaultValue={cap?.cost?.toString()}
          validate={matching(/^(\d*\.?\d+)?$/, 'Give a number, such as 2.50.')}
        />
        <TextField
          label="Tokens"
          name="tokens"
          inputMode="numeric"
          defaultValue={cap?.tokens?.toString()}
          validate={matching(/^\d*$/, 'Give digits only.')}
        />
        <IdField label="Agent" name="agent" placeholder="All" defaultValue={cap?.agent} />
        <TextField label="End user" name="owner" placeholder="All" defaultValue={cap?.owner} />
      </div>
    </FormDialog>
  )
}
