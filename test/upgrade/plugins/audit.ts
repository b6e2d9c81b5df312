import { appendFileSync, existsSync } from 'node:fs'
import type { Context } from 'drover-harness/plugin'

export const service = 'api'
export const inject = ['sessions']

/** A durable consumer. Until the file `upgraded` exists, it cannot get past event 5 of the session `audited`. */
export function apply(ctx: Context): void {
  ctx.on('session/event', ({ seq }, { session, attempt }) => {
    if (session.id !== 'audited') return
    const stuck = seq === 5 && !existsSync('upgraded')
    appendFileSync('audit.log', stuck ? `attempt ${attempt}\n` : `${seq}\n`)
    if (stuck) throw new Error('the audit database is down')
  })
}
