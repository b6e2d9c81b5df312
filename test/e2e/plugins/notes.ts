import { appendFileSync, existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Context, DroverError, method, z } from 'drover-harness/plugin'
import type { DueJob, NewJob } from 'drover-harness/plugin/store'

interface Tables {
  notes: { tenant: string; session: string | null; owner: string | null; text: string }
}

/** The pause makes replicas that start together overlap. */
const CREATE = `select pg_sleep(1);
  create table notes (tenant text not null, session uuid, owner text, text text not null)`

/** One transaction: a row, jobs to add, a job to cancel, and whether to fail at the end. */
const Change = z.object({
  note: z.custom<Tables['notes']>().optional(),
  jobs: z.custom<NewJob[]>().default([]),
  cancel: z.string().optional(),
  fail: z.boolean().optional(),
})
export const Apply = method<{ cancelled: boolean }>()('session-store', 'notes.apply', Change)

/** The job logs `text` as an effect, waits for the file `gate`, and then repeats `repeats` times. */
interface Payload {
  text: string
  gate?: string
  repeats?: number
}

export const service = 'session-store'
export const inject = ['database', 'jobs', 'rpc']

/** A plugin with a table and jobs of its own. Tests drive it through `notes-route.ts`. */
export async function apply(ctx: Context): Promise<void> {
  const { jobs, rpc, host } = ctx
  const migrations = JSON.parse(host.env.NOTES_MIGRATIONS ?? '[null]') as (string | null)[]
  const db = await ctx.database.migrate<Tables>(
    'notes',
    migrations.map((migration) => migration ?? CREATE),
  )

  rpc.serve(Apply, ({ note, jobs: added, cancel: key, fail }) =>
    db.transaction().execute(async (tx) => {
      if (note) await tx.insertInto('notes').values(note).execute()
      await jobs.add(added, tx)
      const cancelled = !!key && (await jobs.cancel({ tenant: 'default', kind: 'notes', key }, tx))
      if (fail) throw new DroverError('CONFLICT', 'asked to fail')
      return { cancelled }
    }),
  )

  ctx.effect(() =>
    jobs.handle('notes', async (job: DueJob<Payload>) => {
      const { text, gate, repeats } = job.payload
      appendFileSync('effects.log', `${text}\n`)
      while (gate && !existsSync(gate)) await sleep(20)
      if (repeats) await jobs.finish(job, [{ ...job, payload: { text, repeats: repeats - 1 } }])
    }),
  )

  ctx.on('store/before-commit', (events, { id }) =>
    events.some(({ type }) => type === 'turn/end')
      ? [{ kind: 'notes', payload: { text: `${id} ended a turn` } }]
      : undefined,
  )
  ctx.on('store/before-purge', async ({ events, addJob }) => {
    for await (const { session, seq } of events(['session/created']))
      addJob({ kind: 'notes', payload: { text: `${session} began at ${seq}` } })
  })
  ctx.on('store/erase-owner', (user) =>
    db
      .deleteFrom('notes')
      .where((row) => row.and(user))
      .execute(),
  )
}
