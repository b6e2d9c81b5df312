import { importLongLog } from '../../fixture/long-log.ts'
import { play } from '../../fixture/model.ts'
import { NatsClient } from '../../fixture/nats.ts'
import { until } from '../../fixture/processes.ts'
import { APART, startStack } from '../../fixture/stack.ts'
import { type Figure, median } from '../measure.ts'

const FORKS = 200
const TURNS = 1000
const FILES = 100_000
const CHANGES = 2000

async function timesOf(count: number, task: () => Promise<unknown>): Promise<number[]> {
  const times: number[] = []
  while (times.length < count) {
    const started = performance.now()
    await task()
    times.push(performance.now() - started)
  }
  return times
}

/** What forks of a long session cost in time and space, and how fast the last of a chain of forks is read. */
export default async function (): Promise<Figure[]> {
  const stack = await startStack({ processes: APART })
  const nats = await NatsClient.connect(stack.servers.nats.url)
  try {
    const { api } = stack
    const fork = async (session: string) =>
      (await api.ok('POST', `/v1/sessions/${session}/fork`, {})).id
    const read = async (session: string, query: string) =>
      median(
        await timesOf(200, async () =>
          (await api.fetch('GET', `/v1/sessions/${session}/events?${query}`)).text(),
        ),
      )
    const megabytes = async () => {
      await until(
        'the relay',
        async () => (await stack.query('select from sessions where unrelayed')).length === 0,
      )
      const [{ size }] = await stack.query(
        'select pg_database_size(current_database())::float8 as size',
      )
      return [
        size / 1e6,
        (await (await nats.manager()).streams.info('DROVER_EVENTS')).state.bytes / 1e6,
      ]
    }

    await api.run('Hello', { session: 'short' })
    await importLongLog(api, 'long', TURNS, 2000)
    const short = await timesOf(FORKS, () => fork('short'))
    const before = await megabytes()
    const long = await timesOf(FORKS, () => fork('long'))
    const after = await megabytes()
    let deepest = 'long'
    const chained = await timesOf(FORKS, async () => (deepest = await fork(deepest)))

    const command = `mkdir {1..100}; for n in {1..100}; do (cd $n; seq ${FILES / 100} | split -l1 -a3); done`
    await api.run(play(['bash', { command, timeoutMs: 600_000 }]), { session: 'files' })
    const { items } = await api.ok('GET', '/v1/sessions/files/files?path=100')
    if (items.length !== FILES / 100) throw new Error('the files were not stored')
    const large = await timesOf(FORKS, () => fork('files'))
    await stack.query(`
      insert into workspace_history (tenant, session, seq, turn, time, workspace, family, before, after, cause, prepared)
      select tenant, session, seq, turn, time, workspace, family, after, after, cause, prepared
      from (select * from workspace_history order by id limit 1) first, generate_series(2, ${CHANGES})`)
    const changed = await timesOf(20, () => fork('files'))

    const files = `A fork of ${FILES.toLocaleString('en')} files`
    const name = `${FORKS} forks of ${TURNS.toLocaleString('en')} turns`
    const deep = `a fork ${FORKS} deep`
    return [
      { measure: 'A fork of one turn, median', value: median(short), unit: 'ms' },
      { measure: `${name}: a fork, median`, value: median(long), unit: 'ms', target: 'no more' },
      { measure: `${name}: a fork, worst`, value: Math.max(...long), unit: 'ms' },
      { measure: `${name}: PostgreSQL grows by`, value: after[0] - before[0], unit: 'MB' },
      { measure: `${name}: the event stream grows by`, value: after[1] - before[1], unit: 'MB' },
      { measure: `${files}, median`, value: median(large), unit: 'ms' },
      { measure: `${files}, worst`, value: Math.max(...large), unit: 'ms', target: 'under 100' },
      {
        measure: `${files}, after ${CHANGES.toLocaleString('en')} calls that changed them, worst`,
        value: Math.max(...changed),
        unit: 'ms',
      },
      { measure: `Making ${deep}`, value: median(chained.slice(-10)), unit: 'ms' },
      {
        measure: 'Reading 10 events of a session',
        value: await read('long', 'limit=10'),
        unit: 'ms',
      },
      {
        measure: `Reading 10 events of ${deep}`,
        value: await read(deepest, 'limit=10'),
        unit: 'ms',
      },
      {
        measure: 'Reading 1,000 events of a session',
        value: await read('long', 'limit=1000'),
        unit: 'ms',
      },
      {
        measure: `Reading 1,000 events of ${deep}`,
        value: await read(deepest, 'limit=1000'),
        unit: 'ms',
      },
    ]
  } finally {
    await nats.nc.close()
    await stack.stop()
  }
}
