import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import type { Neighbour } from '../scenarios/neighbours.ts'

const sessions = Array.from({ length: 30 }, (_, index) => `locked-${index}`)

export default {
  name: 'Writes to 30 sessions whose rows an operator has locked',
  async prepare(_, noisy) {
    for (const id of sessions) await noisy.ok('POST', '/v1/sessions', { id })
  },
  async disturb(stack, noisy) {
    const operator = new pg.Client(stack.servers.postgres.url)
    await operator.connect()
    await operator.query('begin')
    await operator.query('select from sessions where id = any($1) for update', [sessions])
    const runs = sessions.map((session) => noisy.run('Hello', { session }))
    await sleep(6000)
    await operator.end()
    await Promise.all(runs)
  },
} satisfies Neighbour
