import { DatabaseSync } from 'node:sqlite'
import { type Context, z } from 'drover-harness/plugin'

export const service = 'tool-executor'
export const Config = z.strictObject({ database: z.string() })

const AUDITED = ['turn/start', 'approval/asked', 'approval/decided', 'tool/call', 'tool/result']

export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  const db = new DatabaseSync(config.database, { timeout: 5000 })
  ctx.effect(() => () => db.close())
  db.exec(
    'create table if not exists trail (uid, seq, tenant, session, time, type, data, primary key (uid, seq))',
  )
  // An event may come twice, and its place in the log tells.
  const insert = db.prepare('insert or ignore into trail values (?, ?, ?, ?, ?, ?, ?)')

  ctx.on('session/event', ({ seq, time, type, data }, { session }) => {
    if (AUDITED.includes(type))
      insert.run(session.uid, seq, session.tenant, session.id, time, type, JSON.stringify(data))
  })
}
