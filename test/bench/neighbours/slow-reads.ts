import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import type { Neighbour } from '../scenarios/neighbours.ts'

export default {
  name: '40 reads that each take 6 s',
  async disturb(stack, noisy) {
    const { session } = await noisy.run('Hello')
    const operator = new pg.Client(stack.servers.postgres.url)
    await operator.connect()
    await operator.query('begin; lock table blobs')
    const reads = Array.from({ length: 40 }, () => noisy.send('GET', `/v1/sessions/${session}/blobs/${'0'.repeat(64)}`))
    await sleep(6000)
    await operator.end()
    await Promise.all(reads)
  },
} satisfies Neighbour
