import type { Context } from 'drover-harness/plugin'
import { receipt, type SessionJob, sentBy } from 'drover-harness/plugin/store'
import { CancelReminder, ListReminders, SetReminder } from './methods.ts'

export const service = 'session-store'
export const inject = ['database', 'jobs', 'persistence', 'intake', 'rpc']

interface Tables {
  reminders: { tenant: string; session: string; name: string; text: string; at: Date }
}

// With the columns `tenant` and `session`, a session's rows are deleted when it is erased.
const MIGRATIONS = [
  `create table reminders (
    tenant text not null,
    session uuid not null,
    name text not null,
    text text not null,
    at timestamptz not null,
    primary key (session, name)
  )`,
]

const SEND = 'reminders/send'

/** A reminder's timer. Adding a job with the same key replaces the earlier one. */
function timerOf({ tenant, uid }: { tenant: string; uid: string }, name: string) {
  return { kind: SEND, tenant, uid, key: `${uid} ${name}` }
}

export async function apply(ctx: Context): Promise<void> {
  const { jobs, persistence, intake, rpc } = ctx
  const db = await ctx.database.migrate<Tables>('reminders', MIGRATIONS)

  // The row and its timer commit together, so a crash cannot leave one without the other.
  rpc.serve(SetReminder, ({ session, name, text, at }) =>
    db.transaction().execute(async (tx) => {
      const due = Date.parse(at)
      const values = { text, at: new Date(due) }
      await tx
        .insertInto('reminders')
        .values({ tenant: session.tenant, session: session.uid, name, ...values })
        .onConflict((conflict) => conflict.columns(['session', 'name']).doUpdateSet(values))
        .execute()
      await jobs.add([{ ...timerOf(session, name), payload: { name, due }, due }], tx)
    }),
  )

  rpc.serve(CancelReminder, ({ session, name }) =>
    db.transaction().execute(async (tx) => {
      await tx
        .deleteFrom('reminders')
        .where((row) => row.and({ session: session.uid, name }))
        .execute()
      await jobs.cancel(timerOf(session, name), tx)
    }),
  )

  rpc.serve(ListReminders, async ({ uid }) => {
    const ofSession = db.selectFrom('reminders').where('session', '=', uid)
    const rows = await ofSession.select(['name', 'text', 'at']).orderBy('at').execute()
    return rows.map((row) => ({ ...row, at: row.at.toISOString() }))
  })

  async function send({ tenant, uid, payload }: SessionJob<{ name: string; due: number }>) {
    // Matching the time too skips a reminder that was moved just as its old timer started.
    const match = { session: uid, name: payload.name, at: new Date(payload.due) }
    const reminder = await db
      .selectFrom('reminders')
      .select('text')
      .where((row) => row.and(match))
      .executeTakeFirst()
    const session = await persistence.load(uid)
    if (reminder && session) {
      const caller = { tenant, principal: 'reminders' }
      const content = `Reminder: ${reminder.text}`
      await intake.submit({
        caller,
        id: session.info.id,
        events: [{ type: 'inbox/added', data: { ...sentBy(caller), mode: 'followup', content } }],
        // A job may run twice. With a receipt, the second run sends nothing.
        receipts: [receipt(`reminder ${JSON.stringify(match)}`, uid)],
      })
    }
    await db
      .deleteFrom('reminders')
      .where((row) => row.and(match))
      .execute()
  }
  ctx.effect(() => jobs.handle(SEND, send))
}
