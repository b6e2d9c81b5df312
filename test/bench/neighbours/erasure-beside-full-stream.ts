import { setTimeout as sleep } from 'node:timers/promises'
import { NatsClient } from '../../fixture/nats.ts'
import { cleanedUp } from '../../fixture/remains.ts'
import type { Neighbour } from '../scenarios/neighbours.ts'

const TYPES =
  'session.created inbox.added turn.start step.start user.message request.header assistant.message step.end run.finished turn.end'
const SESSIONS = Array.from({ length: 20 }, (_, index) => `s${index}`)
/** NATS unloads the index of a block that has been unused for about this long, and a search then costs most. */
const UNLOAD_MS = 12_000

/** With messages like the relay's, of 150,000 sessions. */
async function fillStream(url: string) {
  const { nc } = await NatsClient.connect(url)
  const body = JSON.stringify({ data: 'x'.repeat(200) })
  for (let session = 0; session < 150_000; session++) {
    for (const type of TYPES.split(' ')) nc.publish(`drover.events.other.s${session}.${type}`, body)
    if (session % 300 === 299)
      await nc.request(`drover.events.other.s${session}.turn.end`, body, { timeout: 20_000 })
  }
  await nc.close()
}

export default {
  name: '20 sessions deleted beside a 420 MB stream',
  async prepare(stack, noisy) {
    for (const session of SESSIONS.slice(0, 10)) await noisy.run('Hello', { session })
    await fillStream(stack.servers.nats.url)
    for (const session of SESSIONS.slice(10)) await noisy.run('Hello', { session })
    await sleep(UNLOAD_MS)
  },
  async disturb(stack, noisy) {
    const started = performance.now()
    await Promise.all(SESSIONS.map((session) => noisy.ok('DELETE', `/v1/sessions/${session}`)))
    const answered = performance.now() - started
    await cleanedUp(stack)
    console.error(
      `    answered in ${Math.round(answered)} ms, cleaned up in ${Math.round(performance.now() - started)} ms`,
    )
  },
} satisfies Neighbour
