import { hasCode } from '@drover/contracts/errors'
import { NameDelivery } from '@drover/contracts/triggers'
import { type Context, derivedId, ownerPrefix } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import { Config } from './config.ts'
import { messageFor, type Payload, payloadOf } from './message.ts'
import { type Delivery, SENDERS, verify } from './senders.ts'

export { Config }
export const inject = ['http', 'agents', 'rpc']

/** Serves `POST /triggers/<row id>`, and starts one run for each delivery. */
export function apply({ http, agents, rpc, row }: Context, config: Config): void {
  const { agent, tenant, workspace, prompt, secret, previousSecret, repeatSeconds } = config
  const sender = SENDERS[config.sender](config)
  const secrets = previousSecret ? [secret, previousSecret] : [secret]
  const caller = { tenant, principal: `trigger:${row.id}` }

  /** A repeat gets the same id. No end user can take it first, because it is reserved. */
  async function runIdOf(delivery: Delivery, { json, fields }: Payload): Promise<string> {
    const name =
      sender.idOf(delivery, fields) ||
      (await rpc.call(NameDelivery, {
        digest: derivedId(`${tenant} ${row.id} ${json}`),
        seconds: repeatSeconds,
      }))
    return derivedId(JSON.stringify(['trigger', row.id, name]), ownerPrefix())
  }

  async function start(delivery: Delivery, payload: Payload): Promise<string> {
    const id = await runIdOf(delivery, payload)
    const content = messageFor({ id: row.id, prompt }, payload.json, sender.eventOf?.(delivery))
    const request = { id, session: id, agent, workspace, content, metadata: { trigger: row.id } }
    await agents.run(request, { caller, wait: false }).catch((error: unknown) => {
      // It is a repeat even if the sender has updated its body, or the row has changed since.
      if (!hasCode(error, 'IDEMPOTENCY_CONFLICT')) throw error
    })
    return id
  }

  // A signature covers the exact bytes, so this route has a body parser of its own.
  http.app.register(async (app) => {
    app.removeAllContentTypeParsers()
    app.addContentTypeParser('*', { parseAs: 'buffer' }, (_, body, done) => done(null, body))
    app.post<{ Body: Buffer | undefined }>(
      `/triggers/${row.id}`,
      { config: { scope: 'public' }, bodyLimit: config.maxBytes },
      async ({ headers, body = Buffer.alloc(0) }, reply) => {
        const delivery = { header: (name: string) => String(headers[name] ?? ''), body }
        verify(sender, delivery, secrets, Date.now())
        await http.admit(caller)
        const payload = payloadOf(delivery)
        const handshake = sender.handshake?.(delivery, payload.fields)
        if (handshake) return handshake
        const id = await start(delivery, payload)
        return reply.code(202).send({ id, session: id })
      },
    )
  })
}
