import type { Credential, CredentialRequest } from '@drover/client'
import { type ReactNode, useState } from 'react'
import { useSigned } from '../shell/signed.ts'
import { Notice } from '../ui/badge.tsx'
import { FormDialog } from '../ui/dialog.tsx'
import { Checkbox, Select, TextField } from '../ui/fields.tsx'
import { IdField, refuseTaken, textIn } from '../ui/form.tsx'
import { clientFor } from './access.ts'

/** The browser must not offer to save these, or fill them with the console's own key. */
const HIDDEN = { type: 'password', autoComplete: 'new-password' } as const

function requestIn(form: FormData): CredentialRequest {
  const text = (name: string): string => textIn(form, name) ?? ''
  const shared = form.has('shared')
  if (form.has('secret')) return { secret: text('secret'), shared }
  const oauth = {
    tokenUrl: text('tokenUrl'),
    clientId: text('clientId'),
    refreshToken: text('refreshToken'),
    clientSecret: textIn(form, 'clientSecret'),
    clientAuth: form.get('clientAuth') as 'basic' | 'post',
    scope: textIn(form, 'scope'),
    resource: textIn(form, 'resource'),
  }
  return { oauth, shared }
}

/** Stores a new credential, or replaces one. What is typed here is never kept as a draft. */
export function CredentialDialog({
  credential,
  onClose,
}: {
  credential?: Credential
  onClose(): void
}): ReactNode {
  const person = useSigned()
  const [kind, setKind] = useState(credential?.kind ?? 'secret')
  const [user, setUser] = useState('')
  const typed = user.trim().replace(/^user:/, '')
  const owner = credential ? credential.owner : typed ? `user:${typed}` : person.me.owner

  async function save(form: FormData): Promise<void> {
    const name = credential?.name ?? `${form.get('name')}`
    const client = clientFor(person, owner)
    if (!client) throw new Error('You may not store a credential for them.')
    const isSame = (other: Credential): boolean => other.name === name && other.owner === owner
    if (!credential)
      await refuseTaken(
        name,
        client.credentials.list({ owner }).then((all) => all.some(isSame)),
      )
    await client.credentials.set(name, requestIn(form))
  }

  return (
    <FormDialog
      title={credential ? `Replace ${credential.name}` : 'New credential'}
      action="Save"
      onSubmit={save}
      onClose={onClose}
    >
      {credential?.error && <Notice tone="warning">{credential.error}</Notice>}
      {!credential && (
        <IdField
          label="Name"
          name="name"
          description="The name that a tool or an MCP server's row asks for"
          isRequired
          autoFocus
        />
      )}
      <div className="field-grid">
        <Select<Credential['kind']>
          label="Kind"
          value={kind}
          onChange={setKind}
          options={[
            ['secret', 'Secret'],
            ['oauth', 'OAuth grant'],
          ]}
        />
        {!credential && person.me.owner === undefined && (
          <TextField
            label="End user"
            placeholder="None: the tenant's"
            autoComplete="off"
            value={user}
            onChange={setUser}
          />
        )}
      </div>
      {kind === 'secret' ? (
        <TextField
          label="Secret"
          name="secret"
          description="A token, a key or a password of 8 characters or more"
          isRequired
          {...HIDDEN}
        />
      ) : (
        <>
          <TextField label="Token URL" name="tokenUrl" type="url" isRequired />
          <TextField
            label="Refresh token"
            name="refreshToken"
            description="From now on, only Drover may use it"
            isRequired
            {...HIDDEN}
          />
          <div className="field-grid">
            <TextField label="Client id" name="clientId" isRequired autoComplete="off" />
            <TextField
              label="Client secret"
              name="clientSecret"
              placeholder="Optional"
              {...HIDDEN}
            />
            <TextField label="Scope" name="scope" placeholder="Optional" />
            <TextField label="Resource" name="resource" placeholder="Optional" />
          </div>
          <Select
            label="Send the client's secret"
            name="clientAuth"
            options={[
              ['basic', 'In the Authorization header'],
              ['post', 'In the body'],
            ]}
          />
        </>
      )}
      {owner === undefined && (
        <Checkbox name="shared" defaultChecked={credential?.shared}>
          Also use it for end users who have none of this name
        </Checkbox>
      )}
    </FormDialog>
  )
}
