import { BUS_REQUESTS, BusEvent, BusReply, type BusRequestKind } from '@drover/contracts/ingress'
import { STREAMS, subjects } from '@drover/contracts/subjects'
import { z } from 'zod'

const PARAMETERS = {
  tenant: { description: "The tenant's id" },
  id: { description: "The request's id" },
  session: { description: "The session's id" },
  type: { description: "The event's type, with . for /" },
}

function channel(name: string, address: string, stream: string, schema: z.ZodType) {
  const { $schema: _, ...payload } = z.toJSONSchema(schema, { target: 'draft-7', io: 'input' })
  const parameters = Object.fromEntries(
    Object.entries(PARAMETERS).filter(([key]) => address.includes(`{${key}}`)),
  )
  return [
    name,
    {
      address,
      description: `On the JetStream stream ${stream}.`,
      parameters,
      messages: { [name]: { payload } },
    },
  ] as const
}

/** The public NATS subjects, from the schemas that the services use. Drover is the application: it receives requests. */
export function asyncApiDocument() {
  const requests = Object.entries(BUS_REQUESTS).map(([kind, schema]) =>
    channel(kind, subjects.requests('{tenant}', kind as BusRequestKind), STREAMS.requests, schema),
  )
  const sent = [
    channel('reply', subjects.reply('{tenant}', '{id}'), STREAMS.replies, BusReply),
    channel(
      'event',
      subjects.event({ tenant: '{tenant}', id: '{session}' }, '{type}'),
      STREAMS.events,
      BusEvent,
    ),
  ]
  const ref = (name: string) => ({ $ref: `#/channels/${name}` })
  return {
    asyncapi: '3.0.0',
    info: { title: 'Drover on NATS', version: '1', license: { name: 'MIT' } },
    defaultContentType: 'application/json',
    channels: Object.fromEntries([...requests, ...sent]),
    operations: Object.fromEntries([
      ...requests.map(([name]) => [
        name,
        { action: 'receive', channel: ref(name), reply: { channel: ref('reply') } },
      ]),
      ...sent.map(([name]) => [name, { action: 'send', channel: ref(name) }]),
    ]),
  }
}
