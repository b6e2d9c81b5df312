import type { Context } from '@deepseek-ai/cordis'
import { GetBacklog, type WaitingTurns } from '@drover/contracts/fleet'
import type { Wait } from '@drover/contracts/waiting'
import { recordOf, sql } from '@drover/plugin/store'
import { waitFor } from './waiting.ts'

/** Some turns, and what each of them waits for. */
interface Group {
  waits: readonly Wait[]
  turns: number
  since: Date
}

/** A turn counts once for each different thing that it waits for. */
function addUp(groups: readonly Group[]): WaitingTurns[] {
  const totals = new Map<string, WaitingTurns>()
  for (const { waits, turns, since: time } of groups) {
    const since = time.toISOString()
    for (const [key, { kind, name }] of new Map(waits.map((w) => [`${w.kind} ${w.name}`, w]))) {
      const total = totals.get(key) ?? { kind, name, turns: 0, since }
      total.turns += turns
      if (since < total.since) total.since = since
      totals.set(key, total)
    }
  }
  return [...totals.values()].sort((a, b) => b.turns - a.turns)
}

export const inject = ['bus', 'rpc', 'database', 'waits']

/** Adds up what the turns of all tenants wait for. */
export function apply({ bus, rpc, database: { db }, waits, host }: Context): void {
  const sessions = db.selectFrom('sessions').where('lane', '=', host.lane)

  /** Admission limits how many sessions run, so each can be read. */
  async function running(): Promise<Group[]> {
    const rows = await sessions.where('state', '=', sql.lit('running')).selectAll().execute()
    const found = await waits.of(rows.map(recordOf))
    return rows.map((row, index) => ({
      waits: found[index] ?? [],
      turns: 1,
      since: row.updated_at,
    }))
  }

  async function queued(): Promise<Group[]> {
    const { rows } = await sql<Omit<Group, 'waits'>>`
      select count(*)::int as turns, min(queued_at) as since from sessions
      where state = 'queued' and lane = ${host.lane} having count(*) > 0`.execute(db)
    return rows.map((row) => ({ ...row, waits: [{ kind: 'admission' }] }))
  }

  /** Any number of sessions may rest in a turn, so PostgreSQL groups them. */
  async function resting(): Promise<Group[]> {
    const { rows } = await sql<Omit<Group, 'waits'> & { kinds: string[]; wait: Wait | null }>`
      select array(select distinct jsonb_array_elements_text(awaits)) as kinds,
        case when awaits is null then (parseable(ledger) -> 'waitsFor')::jsonb end as wait,
        count(*)::int as turns,
        -- A turn that waits for a pool or an agent is tried again and again, and logs nothing.
        min(coalesce(
          (select time from events where awaits is null and session = uid and seq = head),
          updated_at)) as since
      from sessions where state = 'waiting' and lane = ${host.lane} group by 1, 2`.execute(db)
    return rows.map(({ kinds, wait, ...row }) => {
      return { ...row, waits: kinds.length > 0 ? kinds.map(waitFor) : [wait ?? { kind: 'retry' }] }
    })
  }

  rpc.serve(GetBacklog, async () => {
    const [queues, ...groups] = await Promise.all([
      bus.queueDepths(),
      running(),
      queued(),
      resting(),
    ])
    return { queues, waiting: addUp(groups.flat()) }
  })
}
