import type { Credential, Drover } from '@drover/client'
import { LockKeyhole, Pencil, Plus, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { usePages } from '../shell/api.ts'
import { useParams } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { Badge } from '../ui/badge.tsx'
import { Button } from '../ui/button.tsx'
import { confirm, openDialog } from '../ui/dialog.tsx'
import { SearchField } from '../ui/fields.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { Page } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { actionsColumn, type Column, Table } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { clientFor } from './access.ts'
import { CredentialDialog } from './credential-dialog.tsx'

const ownerOf = ({ owner, shared }: Credential): string =>
  owner ?? (shared ? 'The tenant, shared' : 'The tenant')

function Status({ status, error }: Credential): ReactNode {
  if (status === 'revoked') return <Badge tone="danger">Revoked</Badge>
  return error ? <Badge tone="warning">Failing</Badge> : <Badge tone="accent">Active</Badge>
}

const COLUMNS: Column<Credential>[] = [
  { header: 'Name', cell: ({ name }) => name },
  { header: 'Belongs to', cell: ownerOf },
  {
    header: 'Kind',
    wideOnly: true,
    width: '30%',
    cell: ({ kind, error }) => (
      <span title={error}>
        {kind === 'oauth' ? 'OAuth grant' : 'Secret'} <span className="muted">{error}</span>
      </span>
    ),
  },
  { header: 'Status', width: '6rem', cell: (credential) => <Status {...credential} /> },
  {
    header: 'Updated',
    wideOnly: true,
    width: '7rem',
    cell: ({ updatedAt }) => <Time at={updatedAt} />,
  },
]

const edit = (credential?: Credential): void =>
  openDialog((close) => <CredentialDialog credential={credential} onClose={close} />)

const remove = (client: Drover, { name, owner = 'the tenant' }: Credential) =>
  confirm({
    title: `Delete the credential ${name}?`,
    body: `Tools can no longer use it for ${owner}. It is not revoked at its issuer.`,
    action: 'Delete',
    run: () => client.credentials.delete(name),
  })

export default function Credentials(): ReactNode {
  const person = useSigned()
  const [{ owner = '' }, setParams] = useParams()
  const credentials = usePages<Credential>(
    ['credentials', owner],
    (drover, after, request) =>
      drover.request('GET', '/v1/credentials', {
        ...request,
        query: { after, owner: owner.trim() || undefined },
      }),
    { poll: true, keepPrevious: true },
  )
  function menuOf(credential: Credential): ReactNode {
    const client = clientFor(person, credential.owner)
    return (
      client && (
        <Menu label={`Actions for ${credential.name}`}>
          <MenuItem icon={Pencil} onAction={() => edit(credential)}>
            Replace
          </MenuItem>
          <MenuItem icon={Trash2} danger onAction={() => remove(client, credential)}>
            Delete
          </MenuItem>
        </Menu>
      )
    )
  }
  return (
    <Page
      title="Credentials"
      actions={
        <Button variant="primary" icon={Plus} onPress={() => edit()}>
          New credential
        </Button>
      }
    >
      {person.me.owner === undefined && (
        <div className="toolbar">
          <SearchField
            label="End user's id"
            value={owner}
            onChange={(owner) => setParams({ owner })}
          />
        </div>
      )}
      <Await of={credentials}>
        {(items) =>
          items.length > 0 ? (
            <Table
              label="Credentials"
              items={items}
              columns={[...COLUMNS, actionsColumn(menuOf)]}
              keyOf={({ name, owner }) => `${name} ${owner}`}
              onEnd={credentials.more}
            />
          ) : (
            <Empty
              icon={LockKeyhole}
              title={owner ? 'This end user has no credentials' : 'No credentials'}
            >
              Drover attaches a credential to the calls of a tool or an MCP server. It is encrypted,
              and cannot be read back.
            </Empty>
          )
        }
      </Await>
    </Page>
  )
}
