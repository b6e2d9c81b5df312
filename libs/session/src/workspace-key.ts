import { hash } from 'node:crypto'
import { DroverError } from '@drover/contracts/errors'
import type { SessionInfo } from '@drover/contracts/sessions'

/** The key of a named workspace. With an empty name, it is the prefix of its namespace's keys. */
export function namedWorkspaceKey(tenant: string, name: string, namespace?: string): string {
  return namespace ? `${tenant}/namespaces/${namespace}/${name}` : `${tenant}/named/${name}`
}

/** Identifies a session's workspace in the deployment. It is safe to use as a relative path. */
export function workspaceKeyOf({
  tenant,
  uid,
  workspace,
}: Pick<SessionInfo, 'tenant' | 'uid' | 'workspace'>): string {
  if (workspace.kind === 'named')
    return namedWorkspaceKey(tenant, workspace.name, workspace.namespace)
  if (workspace.kind === 'host')
    return `${tenant}/host/${hash('sha256', workspace.path).slice(0, 32)}`
  const owner = workspace.kind === 'inherited' ? workspace.uid : uid
  if (!/^[\w-]+$/.test(owner))
    throw new DroverError('INVALID_REQUEST', 'the session names a workspace that cannot exist')
  return `${tenant}/sessions/${owner}`
}
