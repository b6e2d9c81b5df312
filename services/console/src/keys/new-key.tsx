import type { NewApiKey } from '@drover/client'
import type { KeyScope } from '@drover/contracts/http'
import { type ReactNode, useRef, useState } from 'react'
import { useSigned } from '../shell/signed.ts'
import { Button, CopyButton } from '../ui/button.tsx'
import { Dialog, FormDialog } from '../ui/dialog.tsx'
import { Checkbox, TextField } from '../ui/fields.tsx'
import { IdField, textIn } from '../ui/form.tsx'

const SCOPES: [scope: KeyScope, allows: string][] = [
  ['read', 'See sessions, files and usage'],
  ['run', 'Start, change and delete sessions'],
  ['approve', 'Decide approvals and answer questions'],
  ['agents', 'Publish and delete agents'],
  ['admin', 'Manage keys, caps and credentials'],
]

/** Makes a key, and then shows its secret. That is kept nowhere but in this dialog. */
export function NewKeyDialog({ onClose }: { onClose(): void }): ReactNode {
  const { drover, me, can } = useSigned()
  const created = useRef<NewApiKey>(undefined)
  const [made, setMade] = useState<NewApiKey>()

  async function create(form: FormData): Promise<void> {
    const scopes = form.getAll('scope') as KeyScope[]
    if (scopes.length === 0) throw new Error('Choose at least one scope.')
    created.current = await drover.keys.create({
      name: `${form.get('name')}`,
      tenant: textIn(form, 'tenant'),
      scopes,
    })
  }

  if (made)
    return (
      <Dialog wide title={`The key ${made.name}`} onClose={onClose}>
        <p>Copy it now. Drover keeps only its hash, so it cannot be shown again.</p>
        <div className="row">
          <TextField
            label="Secret"
            hideLabel
            className="grow"
            isReadOnly
            autoFocus
            value={made.key}
            onFocus={({ target }) => target.select()}
          />
          <CopyButton text={made.key} />
        </div>
        <div className="actions">
          <Button variant="primary" onPress={onClose}>
            Done
          </Button>
        </div>
      </Dialog>
    )
  return (
    <FormDialog
      title="New key"
      action="Create"
      onSubmit={create}
      onClose={() => (created.current ? setMade(created.current) : onClose())}
    >
      <IdField
        label="Name"
        name="name"
        description="Logs show it as the sender. To rotate a key, use its name again"
        isRequired
        autoFocus
      />
      {can('operate') && (
        <IdField label="Tenant" name="tenant" defaultValue={me.tenant} isRequired />
      )}
      <fieldset className="choices">
        <legend>Scopes</legend>
        {SCOPES.filter(([scope]) => can(scope)).map(([scope, allows]) => (
          <Checkbox
            key={scope}
            name="scope"
            value={scope}
            defaultChecked={scope === 'read' || scope === 'run'}
          >
            <span>
              {scope} <span className="muted">· {allows}</span>
            </span>
          </Checkbox>
        ))}
      </fieldset>
    </FormDialog>
  )
}
