import type { Context, Persistence, SessionEvent } from 'drover-harness/plugin'

export const service = 'session-store'
export const inject = ['database']

/** Stores each event's data in another form, as a provider that encrypts it would. */
export function apply(ctx: Context): void {
  const inner: Persistence = ctx.get('database')?.persistence as Persistence
  const seal = (data: string): string =>
    JSON.stringify({ sealed: Buffer.from(data).toString('base64') })
  const open = (data: unknown): unknown =>
    JSON.parse(Buffer.from((data as { sealed: string }).sealed, 'base64').toString())
  ctx.provide('persistence', {
    ...inner,
    commit: (write) =>
      inner.commit({
        ...write,
        events: write.events.map((row) => ({ ...row, data: seal(row.data) })),
      }),
    async read(session, options) {
      const { json, next } = await inner.read(session, options)
      return {
        json: JSON.stringify(
          JSON.parse(json).map((event: SessionEvent) => ({ ...event, data: open(event.data) })),
        ),
        next,
      }
    },
  })
}
