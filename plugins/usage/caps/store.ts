import {
  announceCapTo,
  type Cap,
  CheckCaps,
  DeleteCap,
  GetCap,
  ListCappedTenants,
  ListCaps,
  PutCap,
  type Spender,
} from '@drover/contracts/caps'
import type { EventData } from '@drover/contracts/events'
import { canSee, restrictionOf } from '@drover/contracts/owners'
import { type Context, DroverError } from '@drover/plugin'
import { type DueJob, paginate } from '@drover/plugin/store'
import { MIGRATIONS } from '../store/tables.ts'
import { ADD_UP_JOBS } from '../store/totals.ts'
import { trackCappedTenants } from './capped-tenants.ts'
import { hasReached, refusalOf, spenderOf, WARNING_PERCENT } from './rules.ts'
import { type CapStatus, CapTable } from './table.ts'

/** Job that checks a session's caps after a turn, since no step follows the turn's last reply. */
const REVIEW = 'caps/review'
/** Job that logs a cap's warning, from where webhooks send it. */
const WARN = 'caps/warn'
const ANNOUNCE_TIMEOUT_MS = 2000

interface Warning {
  uid: string
  data: EventData<'cap/warned'>
}

const withoutStatus = ({ warned: _, ...cap }: CapStatus): Cap => cap

export const inject = ['rpc', 'database', 'journal', 'jobs']

/** Stores spending caps, checks turns against them, and warns once in each period. */
export async function apply(ctx: Context): Promise<void> {
  const { rpc, jobs, journal } = ctx
  const { db } = ctx.database
  await ctx.database.migrate('usage', MIGRATIONS)
  const addUp = () => ADD_UP_JOBS.execute(db)
  const caps = new CapTable(db)
  const isCapped = trackCappedTenants(ctx)
  const audience = (['agent-loop', 'session-store'] as const).map((service) => ({
    method: announceCapTo(service),
    replicas: rpc.replicas(service),
  }))

  /** A replica that does not answer finds the tenant in its next list. */
  async function announce(tenant: string): Promise<void> {
    const signal = AbortSignal.timeout(ANNOUNCE_TIMEOUT_MS)
    await Promise.allSettled(
      audience.flatMap(({ method, replicas }) =>
        replicas.members.map(({ address: to }) => rpc.call(method, { tenant }, { to, signal })),
      ),
    )
  }

  async function warn({ session: { tenant, uid } }: Spender, { id, resetsAt }: Cap): Promise<void> {
    const payload: Warning = { uid, data: { id, percent: WARNING_PERCENT, resetsAt } }
    await db.transaction().execute(async (tx) => {
      if (await caps.claimWarning({ tenant, id }, resetsAt, tx))
        await jobs.add([{ kind: WARN, tenant, payload }], tx)
    })
  }

  /** Returns the caps that cover a session, after giving the warnings that are due. */
  async function review(spender: Spender): Promise<Cap[]> {
    await addUp()
    const covering = await caps.covering(spender)
    for (const cap of covering)
      if (!cap.warned && hasReached(cap, WARNING_PERCENT)) await warn(spender, cap)
    return covering
  }

  rpc.serve(CheckCaps, async ({ turn, usage: spent, ...spender }) => {
    if (spent.inputTokens + spent.outputTokens > 0) await caps.recordOpenTurn(spender, turn, spent)
    return refusalOf(await review(spender), spent)
  })

  ctx.on('store/before-commit', (events, session) =>
    isCapped(session.tenant) && events.some(({ type }) => type === 'turn/end')
      ? [{ kind: REVIEW, payload: spenderOf(session) }]
      : undefined,
  )
  ctx.effect(() =>
    jobs.handle(REVIEW, ({ payload }: DueJob<Spender>) => review(payload), {
      total: 200,
      perTenant: 100,
    }),
  )
  ctx.effect(() =>
    jobs.handle(WARN, async ({ id, tenant, payload: { uid, data } }: DueJob<Warning>) => {
      const { status } = await journal.write(uid, {
        operation: { kind: 'input', events: [{ type: 'cap/warned', data }], admitted: true },
        key: `${WARN} ${id}`,
      })
      // The session has been erased, so the next turn gives the warning.
      if (status === 'gone') await caps.releaseWarning({ tenant, id: data.id }, data.resetsAt)
    }),
  )

  rpc.serve(PutCap, async ({ cap, ...change }) => {
    await caps.put(change, cap)
    await Promise.all([announce(change.tenant), addUp()])
    const stored = await caps.get(change)
    if (!stored) throw new DroverError('CONFLICT', `the cap "${change.id}" has just been deleted`)
    return withoutStatus(stored)
  })
  rpc.serve(DeleteCap, (change) => caps.delete(change))
  rpc.serve(GetCap, async ({ caller, ...name }) => {
    await addUp()
    const cap = await caps.get(name)
    return cap && canSee(caller, cap) ? withoutStatus(cap) : undefined
  })
  rpc.serve(ListCaps, async ({ tenant, caller, after = '', limit }) => {
    await addUp()
    const found = await caps.list(tenant, restrictionOf(caller), after, limit + 1)
    return paginate(found, limit, { itemOf: withoutStatus, cursorOf: ({ id }) => id })
  })
  rpc.serve(ListCappedTenants, () => caps.tenants())
  ctx.on('store/erase-owner', ({ tenant, owner }) => caps.deleteOwnedBy(tenant, owner))
}
