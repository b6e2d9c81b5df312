import type { SessionSummary } from '@drover/client'
import { Pencil, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { navigate } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { confirm, FormDialog, openDialog } from '../ui/dialog.tsx'
import { TextField } from '../ui/fields.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { titleOf } from './queries.ts'

/** Renames and deletes a session. `children` are more items, which come first. */
export function SessionMenu({
  session,
  children,
}: {
  session: SessionSummary
  children?: ReactNode
}): ReactNode {
  const { drover, can } = useSigned()
  const handle = drover.session(session.id)
  const rename = (): void =>
    openDialog((close) => (
      <FormDialog
        title="Rename the session"
        action="Rename"
        onClose={close}
        onSubmit={(form) => handle.rename(`${form.get('title')}`)}
      >
        <TextField
          label="Title"
          name="title"
          defaultValue={session.title}
          maxLength={200}
          isRequired
          autoFocus
          onFocus={({ target }) => target.select()}
        />
      </FormDialog>
    ))
  const remove = (): unknown =>
    confirm({
      title: `Delete “${titleOf(session)}”?`,
      body: 'Its messages, its own files and its subagents are erased, and a running turn is stopped. This cannot be undone.',
      action: 'Delete',
      async run() {
        await handle.delete()
        if (location.pathname.split('/')[2] === session.id) navigate('/sessions', { replace: true })
      },
    })
  if (!can('run') && !children) return null
  return (
    <Menu label="Session actions">
      {children}
      {can('run') && (
        <MenuItem icon={Pencil} onAction={rename}>
          Rename
        </MenuItem>
      )}
      {can('run') && (
        <MenuItem icon={Trash2} onAction={remove} danger>
          Delete
        </MenuItem>
      )}
    </Menu>
  )
}
