// Asks Drover for a run over NATS, and prints its answer.
//   node examples/publisher/publish.ts "Summarise the README" [id]
// Run it again with the same id, at any time, and it gives the same run's outcome.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { jetstreamManager } from '@nats-io/jetstream'
import { connect } from '@nats-io/transport-node'

interface Reply {
  status: 'accepted' | 'waiting' | 'finished' | 'rejected'
  reason?: string
  text?: string
  /** In place of `text`, if the outcome is too large for the bus: where the HTTP API has it. */
  ref?: string
  error?: { code: string; message: string }
}

const { DROVER_NATS_URL = 'nats://127.0.0.1:4222', DROVER_TENANT = 'default' } = process.env
const [content, id = randomUUID()] = process.argv.slice(2)

const { host, username, password } = new URL(DROVER_NATS_URL)
const login = username
  ? { user: decodeURIComponent(username), pass: decodeURIComponent(password) }
  : {}
const nc = await connect({ servers: host, ...login, maxReconnectAttempts: -1 })
const manager = await jetstreamManager(nc)

let reply: Reply | undefined
for (let askedAt = 0; reply?.status !== 'finished' && reply?.status !== 'rejected'; ) {
  try {
    // JetStream's ack is not acceptance. A repeat is harmless, and brings the latest status again.
    if (!reply && Date.now() - askedAt > 2000) {
      await manager
        .jetstream()
        .publish(`drover.requests.${DROVER_TENANT}`, JSON.stringify({ id, content }))
      askedAt = Date.now()
    }
    await sleep(200)
    const message = await manager.streams.getMessage('DROVER_REPLIES', {
      last_by_subj: `drover.replies.${DROVER_TENANT}.${id}`,
    })
    const latest = message?.json<Reply>()
    if (latest && latest.status !== reply?.status) console.error(`${id}: ${latest.status}`)
    reply = latest
  } catch (error) {
    console.error(`waiting for Drover's streams: ${error}`)
    await sleep(1000)
  }
}

await nc.close()
if (reply.error) console.error(`${reply.error.code}: ${reply.error.message}`)
if (reply.status === 'finished') console.log(reply.text ?? `The answer is at ${reply.ref}`)
process.exitCode = reply.reason === 'completed' ? 0 : 1
