import type { SessionInfo, SessionOrigin, SessionSummary } from '@drover/contracts/sessions'
import type { SessionRecord } from '@drover/plugin/persistence'
import type { SessionRow } from './tables.ts'

export function infoOf({ tenant, id, uid, agent, origin }: SessionRow): SessionInfo {
  return { tenant, id, uid, agent, ...(JSON.parse(origin) as Omit<SessionOrigin, 'agent'>) }
}

export function recordOf(row: SessionRow): SessionRecord {
  const { version, lane, keeper, title, relayed } = row
  return {
    info: infoOf(row),
    version,
    lane,
    keeper,
    title,
    relayed,
    ledger: JSON.parse(row.ledger),
  }
}

export function summaryOf(row: SessionRow): SessionSummary {
  const { owner, workspace, parent, metadata } = infoOf(row)
  const { id, agent, state, title, head } = row
  return {
    id,
    agent,
    owner,
    state,
    title,
    head,
    workspace: workspace.kind === 'named' ? workspace.name : undefined,
    parent: parent?.session,
    metadata,
    createdAt: row.created_at.toISOString(),
    updatedAt: row.updated_at.toISOString(),
  }
}
