/**
 * Hands a ticket to Drover over NATS, and prints each reply until the last. It keeps no state and imports nothing of
 * Drover's: the ticket's id names the run, so after a restart the same request only brings the latest status.
 */
import { connect } from '@nats-io/transport-node'

const [id, content] = process.argv.slice(2)
const url = process.env.DROVER_NATS_URL
if (!id || !content || !url)
  throw new Error('usage: DROVER_NATS_URL=... node ticket-service.ts ID "what is wrong"')

const outputSchema = {
  type: 'object',
  properties: {
    fixed: { type: 'boolean' },
    cause: { type: 'string' },
    patch: { type: ['integer', 'null'] },
  },
  required: ['fixed', 'cause', 'patch'],
}
const request = JSON.stringify({
  id,
  agent: 'fixer',
  content,
  metadata: { ticket: id },
  outputSchema,
})

const { host, username, password } = new URL(url)
const nats = await connect({
  servers: host,
  user: username || undefined,
  pass: password || undefined,
  maxReconnectAttempts: -1,
})
const replies = nats.subscribe(`drover.replies.default.${id}`)
// A request is safe only once it is `accepted`. Repeating it after that makes up for a reply that was missed.
const send = (): void => nats.publish('drover.requests.default', request)
const repeat = setInterval(send, 5000)
send()

let last: string | undefined
for await (const message of replies) {
  const { status } = message.json<{ status: string }>()
  if (status !== last) console.log(message.string())
  last = status
  if (status === 'rejected') process.exitCode = 1
  if (status === 'finished' || status === 'rejected') break
}
clearInterval(repeat)
await nats.close()
