import pg from 'pg'
import { play } from '../../fixture/model.ts'
import { startStack, TEST_TOOLS } from '../../fixture/stack.ts'

const WAITING = 100_000

/** Lists approvals while many sessions wait for one. One session really asks, and the others are copies of its rows. */
export default async function (): Promise<{ measure: string; value: number; unit: string }[]> {
  const stack = await startStack({
    patch: [TEST_TOOLS, { id: 'default', config: { tools: { ask: ['effect'] } } }],
  })
  const database = new pg.Client(stack.servers.postgres.url)
  try {
    const { api } = stack
    const { session } = await api.start(play(['effect', { text: 'wait' }]))
    await api.event(session, 'approval/asked')
    await database.connect()
    await database.query(`
      with copies as (
        insert into sessions (uid, id, state, relayed, unrelayed, tenant, agent, origin, title, lane, version, head, ledger, awaits, keeper, holders, created_at, updated_at)
        select gen_random_uuid(), 'copy-' || n, 'waiting', head, false, tenant, agent, origin, title, lane, version, head, ledger, awaits, keeper, '', created_at, updated_at
        from sessions, generate_series(1, ${WAITING}) n returning uid)
      insert into events (session, time, seq, tenant, type, data)
      select uid, time, seq, tenant, type, data from copies, events where type = 'approval/asked';
      analyze`)

    const paths = {
      'the first 100 approvals': '/v1/approvals',
      'a later 100 approvals': '/v1/approvals?after=f0000000-0000-0000-0000-000000000000-1',
      "one session's approvals": `/v1/approvals?session=${session}`,
      'the questions, of which there are none': '/v1/questions',
    }
    const results: { measure: string; value: number; unit: string }[] = []
    for (const [what, path] of Object.entries(paths)) {
      const times: number[] = []
      for (let round = 0; round < 21; round++) {
        const started = performance.now()
        await api.ok('GET', path)
        times.push(performance.now() - started)
      }
      results.push({
        measure: `List ${what}, with ${WAITING} sessions waiting (median)`,
        value: times.sort((a, b) => a - b)[10],
        unit: 'ms',
      })
    }
    return results
  } finally {
    await database.end()
    await stack.stop()
  }
}
