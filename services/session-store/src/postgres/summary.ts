import type { SessionSummary } from '@drover/contracts/sessions'
import { infoOf, type SessionRow } from '@drover/plugin/store'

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
