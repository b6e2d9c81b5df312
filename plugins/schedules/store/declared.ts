import { isDeepStrictEqual } from 'node:util'
import { type Context, runPeriodically } from '@drover/plugin'
import { type Db, parse, selectSchedules } from './tables.ts'
import type { Name, ScheduleWriter, Settings } from './writer.ts'

/** Takes the schedules that are rows in a patch. */
export interface DeclaredSchedules {
  /** Returns a function that withdraws the schedule. */
  add(name: Name, settings: Settings): () => void
}

/** Also lets a row that is being reloaded come back, before its schedule would be deleted. */
const CHECK_MS = 1000

const keyOf = ({ tenant, id }: Name): string => `${tenant} ${id}`

/** Makes the stored schedules of patches match this replica's rows, at its start and on a change. */
export function keepDeclared(ctx: Context, db: Db, writer: ScheduleWriter): DeclaredSchedules {
  const rows = new Map<string, { name: Name; settings: Settings }>()
  let changes = 0
  let stored = -1

  async function reconcile(): Promise<void> {
    const missing = new Map(rows)
    for (const row of await selectSchedules(db).where('source', '=', 'patch').execute()) {
      const { source, session, paused_by, definition } = parse(row)
      const wanted = rows.get(keyOf(row))?.settings
      if (!wanted) await writer.delete(row, (old) => old.source === 'patch')
      if (isDeepStrictEqual(wanted, { source, session, paused_by, definition }))
        missing.delete(keyOf(row))
    }
    for (const { name, settings } of missing.values()) await writer.write(name, () => settings)
  }

  let seen = 0
  runPeriodically(ctx, CHECK_MS, "storing the patches' schedules", async () => {
    const isSettled = stored < 0 || seen === changes
    seen = changes
    if (!isSettled || stored === seen || ctx.host.isOneOff || ctx.host.stopping.aborted) return
    await reconcile()
    stored = seen
  })

  return {
    add(name, settings) {
      const key = keyOf(name)
      rows.set(key, { name, settings })
      changes++
      return () => {
        if (rows.get(key)?.settings === settings) rows.delete(key)
        changes++
      }
    },
  }
}
