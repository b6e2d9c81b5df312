import { Changes } from '@drover/contracts/changes'
import { DroverError } from '@drover/contracts/errors'
import { subjects } from '@drover/contracts/subjects'
import type { Context } from '@drover/plugin'
import { withoutCaller } from '@drover/plugin/caller'
import type {} from '@drover/plugin/http'
import { sendEventStream } from '../http/sse.ts'
import { TenantChanges } from './tenant-changes.ts'

export const inject = ['http', 'sessions', 'bus']

/** Streams which sessions have new events. It listens to a tenant only while that has a reader. */
export function apply({ http: { app, signalOf }, sessions, bus, host }: Context): void {
  const tenants = new Map<string, { changes: TenantChanges; stops: (() => void)[] }>()

  function watch(tenant: string) {
    const changes = new TenantChanges((id) => withoutCaller(() => sessions.get({ tenant, id })))
    const unsubscribe = bus.connection.subscribe(
      subjects.event({ tenant, id: '*' }, '>'),
      ({ subject }) => {
        const [session = '', ...type] = subject.split('.').slice(3)
        changes.add(session, type.join('/'))
      },
    )
    const forget = bus.connection.onInterruption(() => changes.lose())
    return { changes, stops: [unsubscribe, forget] }
  }

  const schema = {
    summary: 'Stream which sessions have new events',
    response: { 200: { content: { 'text/event-stream': { schema: Changes } } } },
  }
  app.get('/v1/changes', { schema }, async ({ caller, headers }, reply) => {
    if (!headers.accept?.toLowerCase().includes('text/event-stream'))
      throw new DroverError('INVALID_REQUEST', 'this is a stream: send Accept: text/event-stream')
    const { tenant, owner, allSessions } = caller
    const watched = tenants.get(tenant) ?? watch(tenant)
    tenants.set(tenant, watched)
    const signal = AbortSignal.any([signalOf(reply), host.stopping])
    reply.header('connection', 'close')
    await sendEventStream(
      reply,
      watched.changes.read(allSessions ? undefined : owner, signal),
      signal,
      (changes) => `data: ${JSON.stringify(changes)}\n\n`,
    )
    if (watched.changes.readers.size > 0 || tenants.get(tenant) !== watched) return
    for (const stop of watched.stops) stop()
    tenants.delete(tenant)
  })
}
