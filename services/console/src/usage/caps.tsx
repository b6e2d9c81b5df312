import type { Cap } from '@drover/client'
import { Gauge, Pencil, Plus, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { usePages } from '../shell/api.ts'
import { useParams } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { count, dollars } from '../text/format.ts'
import { Badge } from '../ui/badge.tsx'
import { Button } from '../ui/button.tsx'
import { confirm, openDialog } from '../ui/dialog.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { Page } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { Time } from '../ui/time.tsx'
import { VirtualList } from '../ui/virtual-list.tsx'
import { CapDialog } from './cap-dialog.tsx'
import { TenantSelect } from './tenant-select.tsx'

/** The share of a cap at which Drover sends its warning. */
const WARNING = 0.8

function Spent({
  label,
  spent,
  limit,
  format,
}: {
  label: string
  spent: number
  limit: number
  format(value: number): string
}): ReactNode {
  const tone = spent >= limit ? 'danger' : spent >= WARNING * limit ? 'warning' : 'accent'
  return (
    <div className="cap-spent">
      <div className="row">
        <span className="grow">
          {format(spent)}{' '}
          <span className="muted">
            of {format(limit)}
            {label === 'Tokens' && ' tokens'}
          </span>
        </span>
        {spent >= limit && <Badge tone="danger">Used up</Badge>}
      </div>
      <progress
        aria-label={label}
        data-tone={tone}
        max={1}
        value={spent >= limit ? 1 : spent / limit}
      />
    </div>
  )
}

function coverageOf({ agent, owner }: Cap): string {
  return (
    [agent && `The agent ${agent}`, owner && `${agent ? 'for' : 'The end user'} ${owner}`]
      .filter(Boolean)
      .join(' ') || 'The whole tenant'
  )
}

export function Caps({ tabs }: { tabs: ReactNode }): ReactNode {
  const { drover, me, can, seesWholeTenant } = useSigned()
  const [{ tenant = me.tenant }] = useParams()
  const caps = usePages<Cap>(
    ['caps', tenant],
    (drover, after, request) =>
      drover.request('GET', '/v1/caps', { ...request, query: { tenant, after } }),
    { poll: true },
  )
  const mayChange = can('admin') && seesWholeTenant
  const edit = (cap?: Cap): void =>
    openDialog((close) => <CapDialog {...{ tenant, cap }} onClose={close} />)
  const remove = ({ id }: Cap) =>
    confirm({
      title: `Delete the cap ${id}?`,
      body: 'It will no longer limit what its turns spend.',
      action: 'Delete',
      run: () => drover.caps.delete(id, { tenant }),
    })

  const draw = (cap: Cap): ReactNode => (
    <div className="cap">
      <div>
        <div className="row">
          <strong className="truncate">{cap.id}</strong>
          {cap.setBy === 'operator' && <Badge>Set by the operator</Badge>}
        </div>
        <p className="muted">
          {coverageOf(cap)}, each {cap.period}. Resets <Time at={cap.resetsAt} />.
        </p>
        {cap.spent.unpriced && cap.cost !== undefined && (
          <p className="muted">Some usage had no price, and is not counted.</p>
        )}
      </div>
      <div className="stack">
        {cap.cost !== undefined && (
          <Spent label="Cost" spent={cap.spent.cost} limit={cap.cost} format={dollars} />
        )}
        {cap.tokens !== undefined && (
          <Spent label="Tokens" spent={cap.spent.tokens} limit={cap.tokens} format={count} />
        )}
      </div>
      {mayChange && (cap.setBy === 'tenant' || tenant !== me.tenant) && (
        <Menu label={`Actions for ${cap.id}`}>
          <MenuItem icon={Pencil} onAction={() => edit(cap)}>
            Edit
          </MenuItem>
          <MenuItem icon={Trash2} danger onAction={() => remove(cap)}>
            Delete
          </MenuItem>
        </Menu>
      )}
    </div>
  )
  return (
    <Page
      title="Usage"
      tabs={tabs}
      actions={
        mayChange && (
          <Button variant="primary" icon={Plus} onPress={() => edit()}>
            New cap
          </Button>
        )
      }
    >
      {can('operate') && (
        <div className="toolbar">
          <TenantSelect />
        </div>
      )}
      <Await of={caps}>
        {(items) =>
          items.length > 0 ? (
            <VirtualList
              label="Caps"
              items={items}
              keyOf={({ id }) => id}
              rowHeight={66}
              onEnd={caps.more}
            >
              {draw}
            </VirtualList>
          ) : (
            <Empty icon={Gauge} title="No caps">
              A cap limits what a tenant, an agent or an end user may spend in a day or a month.
            </Empty>
          )
        }
      </Await>
    </Page>
  )
}
