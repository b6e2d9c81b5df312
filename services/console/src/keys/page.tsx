import type { ApiKey } from '@drover/client'
import { Ban, KeyRound, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { useApi } from '../shell/api.ts'
import { useParams } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { Badge, Notice } from '../ui/badge.tsx'
import { Button, IconButton } from '../ui/button.tsx'
import { confirm, openDialog } from '../ui/dialog.tsx'
import { Checkbox, SearchField } from '../ui/fields.tsx'
import { Page } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { actionsColumn, type Column, Table } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { NewKeyDialog } from './new-key.tsx'

export default function Keys(): ReactNode {
  const { drover, me, can } = useSigned()
  const [{ q = '', revoked }, setParams] = useParams()
  const keys = useApi(['keys'], (drover, request) => drover.keys.list(request))
  const isShown = ({ id, name, tenant, revokedAt }: ApiKey): boolean =>
    (!revokedAt || Boolean(revoked)) &&
    `${id} ${name} ${tenant}`.toLowerCase().includes(q.trim().toLowerCase())

  const revoke = ({ id, name, tenant }: ApiKey) =>
    confirm({
      title: `Revoke the key ${name}?`,
      body: (
        <div className="stack">
          <p>
            The key <code>{id}</code> of the tenant {tenant} stops working within seconds, and its
            schedules pause. This cannot be undone.
          </p>
          {tenant === me.tenant && me.principal === `key:${name}` && (
            <Notice tone="warning">You are signed in with a key of this name.</Notice>
          )}
        </div>
      ),
      action: 'Revoke',
      run: () => drover.keys.revoke(id),
    })

  const columns: Column<ApiKey>[] = [
    {
      header: 'Name',
      cell: ({ name, revokedAt }) => (
        <span className="row">
          <span className="truncate">{name}</span>
          {revokedAt && <Badge>Revoked</Badge>}
        </span>
      ),
    },
    ...(can('operate') ? [{ header: 'Tenant', cell: ({ tenant }: ApiKey) => tenant }] : []),
    {
      header: 'Scopes',
      width: '40%',
      cell: ({ scopes }) => <span title={scopes.join(', ')}>{scopes.join(', ')}</span>,
    },
    {
      header: 'Id',
      wideOnly: true,
      width: '13rem',
      cell: ({ id }) => <code className="muted">{id}</code>,
    },
    {
      header: 'Made',
      wideOnly: true,
      width: '7rem',
      cell: ({ createdAt }) => <Time at={createdAt} />,
    },
    actionsColumn(
      (key) =>
        !key.revokedAt && (
          <IconButton icon={Ban} label={`Revoke ${key.name}`} onPress={() => revoke(key)} />
        ),
    ),
  ]
  return (
    <Page
      title="Keys"
      actions={
        <Button
          variant="primary"
          icon={Plus}
          onPress={() => openDialog((close) => <NewKeyDialog onClose={close} />)}
        >
          New key
        </Button>
      }
    >
      <div className="toolbar">
        <SearchField label="Search keys" value={q} onChange={(q) => setParams({ q })} />
        <Checkbox
          checked={Boolean(revoked)}
          onChange={(show) => setParams({ revoked: show ? 'yes' : undefined })}
        >
          Show revoked
        </Checkbox>
      </div>
      <Await of={keys}>
        {(all) =>
          all.some(isShown) ? (
            <Table
              label="Keys"
              items={all.filter(isShown).sort((a, b) => b.createdAt.localeCompare(a.createdAt))}
              columns={columns}
              keyOf={({ id }) => id}
            />
          ) : (
            <Empty icon={KeyRound} title={q ? 'No key matches' : 'No keys'}>
              A key lets a program call Drover for a tenant.
            </Empty>
          )
        }
      </Await>
    </Page>
  )
}
