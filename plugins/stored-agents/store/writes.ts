/** Each change is safe to repeat: one that would change nothing is not recorded. */
import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import {
  type AgentChange,
  type AgentDefinition,
  type AgentEntry,
  STORED_AGENT_LIMITS,
  type Weights,
} from '@drover/contracts/stored-agents'
import { DroverError } from '@drover/plugin'
import { type AgentRow, definitionOf, findAgent, type Named, noSuchAgent } from './reads.ts'
import type { Db } from './tables.ts'

type Authored = Named & { author: Pick<AgentChange, 'principal' | 'keyId'> }

/** The agent after a change. Without `kind`, it is unchanged. */
interface Outcome {
  entry: AgentEntry
  kind?: AgentChange['kind']
  detail?: AgentDefinition | Weights
}

function change(
  db: Db,
  { tenant, name, author }: Authored,
  decide: (before: AgentRow | undefined, tx: Db) => Outcome | Promise<Outcome>,
): Promise<AgentEntry> {
  return db.transaction().execute(async (tx) => {
    await tx
      .insertInto('stored_agent_tenants')
      .values({ tenant, revision: '' })
      .onConflict((on) => on.column('tenant').doUpdateSet({ tenant }))
      .execute()
    const before = await findAgent(tx, { tenant, name })
    const { entry, kind, detail } = await decide(before, tx)
    if (!kind) return entry
    const number = (before?.changes ?? 0) + 1
    const row = { entry: JSON.stringify(entry), deleted: kind === 'delete', changes: number }
    await tx
      .insertInto('stored_agents')
      .values({ tenant, name, ...row })
      .onConflict((on) => on.columns(['tenant', 'name']).doUpdateSet(row))
      .execute()
    await tx
      .insertInto('stored_agent_changes')
      .values({
        tenant,
        name,
        number,
        kind,
        version: kind === 'version' ? entry.version : null,
        detail: detail && JSON.stringify(detail),
        principal: author.principal,
        key_id: author.keyId,
      })
      .execute()
    await tx
      .updateTable('stored_agent_tenants')
      .set({ revision: randomUUID() })
      .where('tenant', '=', tenant)
      .execute()
    return entry
  })
}

async function requireRoom(db: Db, tenant: string): Promise<void> {
  const { count } = await db
    .selectFrom('stored_agents')
    .select(({ fn }) => fn.countAll().as('count'))
    .where((where) => where.and({ tenant, deleted: false }))
    .executeTakeFirstOrThrow()
  if (Number(count) >= STORED_AGENT_LIMITS.agents)
    throw new DroverError(
      'QUOTA_EXCEEDED',
      `a tenant can store ${STORED_AGENT_LIMITS.agents} agents. Delete one first`,
    )
}

/** Numbering goes on after a delete, so that `name@2` never means two things. */
export function publish(
  db: Db,
  request: Authored & { definition: AgentDefinition },
): Promise<AgentEntry> {
  const { tenant, name, definition } = request
  return change(db, request, async (before, tx) => {
    if (!before || before.deleted) await requireRoom(tx, tenant)
    else if (isDeepStrictEqual(definition, await definitionOf(tx, request, before.entry.version)))
      return before
    const { extends: base, description, model } = definition
    const { version: last = 0, weights, bases = [] } = before?.entry ?? {}
    const version = last + 1
    if (bases.at(-1)?.extends !== base) bases.push({ from: version, extends: base })
    if (bases.length - 1 > STORED_AGENT_LIMITS.baseChanges)
      throw new DroverError(
        'INVALID_REQUEST',
        `extends: an agent can change its base ${STORED_AGENT_LIMITS.baseChanges} times. Use another name`,
      )
    const entry = { name, version, extends: base, description, model, weights, bases }
    return { entry, kind: 'version', detail: definition }
  })
}

function checkWeights(weights: Weights, { name, version: newest }: AgentEntry): void {
  const refuse = (reason: string): never => {
    throw new DroverError('INVALID_REQUEST', `weights: ${reason}`)
  }
  const shares = Object.entries(weights)
  if (shares.length > STORED_AGENT_LIMITS.splitVersions)
    refuse(`a split has ${STORED_AGENT_LIMITS.splitVersions} versions at most`)
  for (const [version] of shares)
    if (!/^[1-9]\d*$/.test(version) || Number(version) > newest)
      refuse(`"${name}" has no version "${version.slice(0, 32)}". Its newest is ${newest}`)
  if (shares.length > 0 && shares.every(([, weight]) => weight === 0))
    refuse('one must be more than 0. To run the newest version, give none')
}

export function setTraffic(db: Db, request: Authored & { weights: Weights }): Promise<AgentEntry> {
  const { name, weights } = request
  return change(db, request, (before) => {
    if (!before || before.deleted) throw noSuchAgent(name)
    checkWeights(weights, before.entry)
    if (isDeepStrictEqual(weights, before.entry.weights ?? {})) return before
    const entry = {
      ...before.entry,
      weights: Object.keys(weights).length > 0 ? weights : undefined,
    }
    return { entry, kind: 'traffic', detail: weights }
  })
}

export function remove(db: Db, request: Authored): Promise<AgentEntry> {
  return change(db, request, (before) => {
    if (!before) throw noSuchAgent(request.name)
    if (before.deleted) return before
    return { entry: { ...before.entry, weights: undefined }, kind: 'delete' }
  })
}
