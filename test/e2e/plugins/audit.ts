import { appendFileSync, existsSync } from 'node:fs'
import type { Context } from 'drover-harness/plugin'

export const service = 'llm-gateway'
export const inject = ['sessions']

export function apply(ctx: Context): void {
  const write = (name: string, entry: object): void =>
    appendFileSync(`${name}.jsonl`, `${JSON.stringify(entry)}\n`)
  ctx.on('session/event', (event, { session, attempt }) => {
    if (session.id === 'stuck' && event.seq === 3 && !existsSync('mended')) {
      write('failures', { attempt })
      throw new Error('the audit database is down')
    }
    write('audit', event)
  })
  if (existsSync('late')) {
    ctx.sessions.consume({
      name: 'endings',
      types: ['turn/end'],
      from: 'now',
      handle: ({ data }, { session }) =>
        write('endings', { id: session.id, tenant: session.tenant, turn: data.turn }),
    })
  }
}
