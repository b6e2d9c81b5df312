import { batched, type Context } from '@drover/plugin'
import { type NewJob, sql, type Transaction } from '@drover/plugin/store'
import type { Failing } from '../methods.ts'
import type { Config } from './config.ts'
import { type Active, type Decision, decide, type Entry, type Input } from './decide.ts'
import { idsOf, JOBS, timerOf } from './jobs.ts'
import { type Db, type Definition, parse, type Stored, selectSchedules } from './tables.ts'

/** An input for a schedule of this tenant. */
export interface Update {
  tenant: string
  schedule: string
  input: Input
  /** Applies the input only if no run is under way. Otherwise the update returns those runs. */
  ifIdle?: boolean
}

/** It has the whole request, so that each attempt sends the same one whatever the schedule becomes. */
export type StartPayload = NonNullable<Definition['start']> &
  Pick<Active, 'run' | 'session'> & { schedule: string }

export interface FailingPayload {
  time: string
  data: Failing
}

function jobsOf(schedule: Stored, { state, start, failing }: Decision): NewJob[] {
  const { tenant, uid, id, owner, definition } = schedule
  const jobs: NewJob[] = []
  if (state.due !== null && state.due !== schedule.state.due)
    jobs.push(timerOf(schedule, state.due))
  if (start && definition.start) {
    const { run, session } = start
    const payload: StartPayload = { ...definition.start, schedule: uid, run, session }
    jobs.push({ kind: JOBS.start, tenant, uid: schedule.session ?? undefined, payload })
  }
  if (failing) {
    const { run, session, error } = failing
    const scheduledAt = new Date(failing.scheduledAt).toISOString()
    const data = { schedule: id, owner: owner ?? undefined, failures: state.failures, scheduledAt }
    const payload: FailingPayload = {
      time: new Date().toISOString(),
      data: { ...data, run, session, error },
    }
    jobs.push({ kind: JOBS.failing, tenant, payload })
  }
  return jobs
}

/**
 * Returns a function that applies an input to a schedule. It locks the row, so replicas take turns,
 * and commits the new state together with its history and its jobs. Updates that arrive together share
 * one transaction.
 */
export function advancer({ jobs }: Context, db: Db, config: Config) {
  function decideFor(schedule: Stored, input: Input): Decision {
    const { timing, overlap, start } = schedule.definition
    const rules = {
      ...config,
      timing,
      overlap,
      sharesSession: start?.request.session !== undefined,
      isPaused: schedule.paused_by !== null,
      idsOf: idsOf.bind(undefined, schedule),
    }
    return decide(rules, schedule.state, input, Date.now())
  }

  async function save(tx: Transaction, changed: Map<Stored, Map<number, Entry>>): Promise<void> {
    const states = [...changed.keys()].map(({ uid, state }) => ({
      uid,
      state: JSON.stringify(state),
      is_failing: state.failures >= config.failingAfter,
      forget: (state.last?.number ?? 0) - config.history,
    }))
    const entries = [...changed].flatMap(([{ uid }, byNumber]) =>
      [...byNumber].map(([number, entry]) => ({ uid, number, entry: JSON.stringify(entry) })),
    )
    await sql`
      with changed as (
        select * from json_to_recordset(${JSON.stringify(states)})
          as changed(uid uuid, state text, is_failing boolean, forget bigint)),
      saved as (
        update schedules set state = changed.state, is_failing = changed.is_failing
        from changed
        where schedules.uid = changed.uid
          and schedules.uid = any(array(select uid from changed))),
      forgotten as (
        delete from schedule_firings using changed
        where schedule = changed.uid and number <= changed.forget
          and schedule = any(array(select uid from changed where forget > 0)))
      insert into schedule_firings (schedule, number, entry)
      select uid, number, entry
      from json_to_recordset(${JSON.stringify(entries)}) as one(uid uuid, number bigint, entry text)
        join changed using (uid)
      where number > forget
      on conflict (schedule, number) do update set entry = excluded.entry`.execute(tx)
  }

  async function apply(tx: Db, updates: Update[]): Promise<Active[][]> {
    const rows = await selectSchedules(tx)
      .where(sql<boolean>`uid = any(${updates.map(({ schedule }) => schedule)}::uuid[])`)
      .orderBy('uid')
      .forUpdate('schedules')
      .execute()
    const schedules = new Map(rows.map((row) => [row.uid, parse(row)]))
    const changed = new Map<Stored, Map<number, Entry>>()
    const added: NewJob[] = []
    const results = updates.map(({ tenant, schedule: uid, input, ifIdle }) => {
      const schedule = schedules.get(uid)
      if (schedule?.tenant !== tenant) return []
      if (ifIdle && schedule.state.active.length > 0) return schedule.state.active
      const decision = decideFor(schedule, input)
      if (decision.state === schedule.state) return []
      added.push(...jobsOf(schedule, decision))
      schedule.state = decision.state
      const entries = changed.get(schedule) ?? new Map<number, Entry>()
      for (const entry of decision.entries) entries.set(entry.number, entry)
      changed.set(schedule, entries)
      return []
    })
    if (changed.size > 0) await save(tx, changed)
    if (added.length > 0) await jobs.add(added, tx)
    return results
  }

  return batched((updates: Update[]) => db.transaction().execute((tx) => apply(tx, updates)))
}
