/** Decides whose credential a tool call gets. */
import type { Actor } from '@drover/contracts/actor'
import { ToolError } from '@drover/plugin'
import { type Row, TENANT } from './table.ts'

/** Identifies a caller. Two issuers may each have a subject of the same name. */
export function identityOf({ principal, claims }: Actor): string {
  return JSON.stringify([principal, claims?.iss])
}

/**
 * Chooses among a tenant's credentials of one name, for a call in a session of `owner` whose turn
 * has messages from `callers`. Throws if an end user's credential would serve someone else.
 */
export function chooseCredential<
  Choice extends Pick<Row, 'owner' | 'name' | 'shared' | 'stored_by'>,
>(
  candidates: readonly Choice[],
  owner: string | undefined,
  callers: readonly Actor[],
): Choice | undefined {
  const tenants = candidates.find((row) => row.owner === TENANT)
  if (owner === undefined) return tenants
  const own = candidates.find((row) => row.owner === owner)
  if (!own) return tenants?.shared ? tenants : undefined
  if (callers.every((caller) => identityOf(caller) === own.stored_by)) return own
  throw new ToolError(
    'DENIED',
    `The call was denied: it needs the user's own credential "${own.name}", and someone else started or joined this turn. The user can ask for it again in a new turn.`,
  )
}
