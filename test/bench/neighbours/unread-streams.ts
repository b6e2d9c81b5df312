import { setTimeout as sleep } from 'node:timers/promises'
import { openUnread } from '../../fixture/slow-clients.ts'
import type { Neighbour } from '../scenarios/neighbours.ts'

const STREAMS = 100 * Number(process.env.NEIGHBOUR_SCALE ?? 1)

export default {
  name: `${STREAMS} each of streams, log pages and exports of a 6 MB session, unread`,
  async prepare(_, noisy) {
    await noisy.ok('POST', '/v1/sessions', { id: 'big' })
    for (const letter of 'ab')
      await noisy.ok('POST', '/v1/sessions/big/messages', {
        content: letter.repeat(3e6),
        mode: 'inject',
      })
  },
  async disturb(_, noisy) {
    const clients = []
    for (let count = 0; count < STREAMS; count++) {
      clients.push(openUnread(noisy, '/v1/sessions/big/events', { accept: 'text/event-stream' }))
      clients.push(
        openUnread(noisy, '/v1/sessions/big/events'),
        openUnread(noisy, '/v1/sessions/big/export'),
      )
      // The clients share this process with the other tenant's.
      if (count % 20 === 0) await sleep(10)
    }
    await sleep(5000)
    for (const client of clients) client.close()
  },
} satisfies Neighbour
