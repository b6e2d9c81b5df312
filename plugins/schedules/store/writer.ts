import { isDeepStrictEqual } from 'node:util'
import type { Context } from '@drover/plugin'
import { sql } from '@drover/plugin/store'
import { v7 as timeOrderedId } from 'uuid'
import { firstTime } from '../timing.ts'
import { INITIAL } from './decide.ts'
import { timerOf } from './jobs.ts'
import { type Db, parse, type Stored, selectSchedules } from './tables.ts'

export type Name = Pick<Stored, 'tenant' | 'id'>

/** What a write says about a schedule. The rest is kept, or follows from it. */
export type Settings = Pick<Stored, 'source' | 'session' | 'paused_by' | 'definition'>

/** A schedule that goes on with the same timing keeps its next time, even one that is overdue. */
function dueAfter(old: Stored | undefined, settings: Settings, from: number): number | null {
  const { paused_by, definition } = settings
  if (paused_by) return null
  if (old && !old.paused_by && isDeepStrictEqual(old.definition.timing, definition.timing))
    return old.state.due
  const first = firstTime(definition.timing, from)
  return first === old?.state.last?.scheduledAt ? null : first
}

/** Writes schedules, each together with its timer. It checks no rights. */
export class ScheduleWriter {
  readonly #db: Db
  readonly #jobs: Context['jobs']

  constructor({ jobs }: Context, db: Db) {
    this.#db = db
    this.#jobs = jobs
  }

  /**
   * Creates or changes a schedule. `change` gets it as it is, and throws to refuse. A new timing
   * counts from the time `from`.
   */
  write(
    name: Name,
    change: (old: Stored | undefined, tx: Db) => Settings | Promise<Settings>,
    from = Date.now(),
  ): Promise<Stored> {
    return this.#locked(name, async (old, tx) => {
      const { source, session, paused_by, definition } = await change(old, tx)
      const caller = definition.start?.caller
      const schedule: Stored = {
        ...name,
        source,
        session,
        paused_by,
        definition,
        uid: old?.uid ?? timeOrderedId(),
        owner: caller?.owner ?? null,
        key_id: caller?.keyId ?? null,
        state: old && caller ? old.state : { ...INITIAL, last: old?.state.last },
        is_failing: old?.is_failing ?? false,
        updated_at: new Date(),
      }
      const due = dueAfter(old, schedule, from)
      schedule.state = { ...schedule.state, due }
      const row = {
        ...schedule,
        definition: JSON.stringify(definition),
        state: JSON.stringify(schedule.state),
      }
      const { uid, tenant: _, id: __, ...changes } = row
      if (old) await tx.updateTable('schedules').set(changes).where('uid', '=', uid).execute()
      else await tx.insertInto('schedules').values(row).execute()
      if (old && old.state.due !== due) await this.#cancelTimer(old, tx)
      if (due !== null) await this.#jobs.add([timerOf(schedule, due)], tx)
      return schedule
    })
  }

  /** Deletes a schedule and its history if `allows` says so. Returns whether it did. */
  delete(name: Name, allows: (old: Stored) => boolean): Promise<boolean> {
    return this.#locked(name, async (old, tx) => {
      if (!old || !allows(old)) return false
      await tx.deleteFrom('schedules').where('uid', '=', old.uid).execute()
      await this.#cancelTimer(old, tx)
      return true
    })
  }

  #locked<Result>(
    { tenant, id }: Name,
    task: (old: Stored | undefined, tx: Db) => Promise<Result>,
  ): Promise<Result> {
    return this.#db.transaction().execute(async (tx) => {
      // A schedule that does not exist yet has no row to lock.
      await lock(tx, `${tenant} ${id}`)
      const row = await selectSchedules(tx)
        .where((schedule) => schedule.and({ tenant, id }))
        .forUpdate('schedules')
        .executeTakeFirst()
      return task(row && parse(row), tx)
    })
  }

  async #cancelTimer(old: Stored, tx: Db): Promise<void> {
    if (old.state.due !== null) await this.#jobs.cancel(timerOf(old, old.state.due), tx)
  }
}

/** Makes the transactions that give the same name take turns. */
export async function lock(tx: Db, name: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtextextended(${`schedules ${name}`}, 0))`.execute(tx)
}
