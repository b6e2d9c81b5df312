import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Api } from '../../fixture/api.ts'
import { until } from '../../fixture/processes.ts'
import type { Stack } from '../../fixture/stack.ts'
import type { Figure } from '../measure.ts'
import { liveMemory, serviceMemory } from '../memory.ts'
import { startBenchModel, startDrover } from '../systems.ts'

const [WAITING, BURST, PROBES, PROBE_SECONDS] = [100_000, 10_000, 10, 12]
const run = { agent: 'echo', content: 'steps=0' }
const sleepFor = (seconds: number) => `steps=1 tool=sleep args={"seconds":${seconds}}`

/**
 * Copies rows that Drover wrote, once for each number in a range. `changes` has an SQL expression
 * for each column that differs, in which `n` is the number.
 */
async function copy(
  stack: Stack,
  [table, where]: [string, string],
  changes: Record<string, string>,
  [from, to]: [number, number],
) {
  const columns = await stack.query(
    `select column_name as name from information_schema.columns
     where table_name = $1 and is_generated = 'NEVER' and (table_name, column_name) <> ('jobs', 'id')`,
    [table],
  )
  await stack.query(`
    insert into ${table} (${columns.map(({ name }) => name)})
    select ${columns.map(({ name }) => changes[name] ?? name)}
    from generate_series(${from + 1}, ${to}) n, (select * from ${table} where ${where}) model`)
}

/** Schedules and sleeping sessions in bulk, the lateness of timers among them, and a burst. */
export default async function (): Promise<Figure[]> {
  const model = await startBenchModel()
  const insert = [
    { id: 'sleeper', name: 'drover-harness/agent', config: { tools: { allow: ['sleep'] } } },
    { id: 'live-heap', name: join(import.meta.dirname, '../live-heap.ts') },
  ]
  const { stack, stop } = await startDrover(model.url, { patch: [{ insert }] })
  const { api } = stack
  const figures: Figure[] = []
  const add = (measure: string, value: number, unit: string, target?: string) =>
    figures.push({ measure, value, unit, target })
  const one = async (query: string) => (await stack.query(query))[0]

  /** Copies the schedule `model`, with its timer. `at` is an expression for when each is due, in ms. */
  async function addSchedules(name: string, range: [number, number], at: string) {
    const { uid, due } = await one(
      `select uid, state::json ->> 'due' as due from schedules where id = 'model'`,
    )
    const own = `md5('${name}' || n)::uuid`
    const moved = (text: string) =>
      `replace(replace(${text}, '${due}', (${at})::text), '${uid}', ${own}::text)`
    const row = { uid: own, id: `'${name}-' || n`, state: moved('state') }
    await copy(stack, ['schedules', `uid = '${uid}'`], row, range)
    const timer = {
      key: moved('key'),
      payload: moved('payload'),
      due: `to_timestamp((${at}) / 1e3)`,
    }
    await copy(stack, ['jobs', `key like '${uid} %'`], timer, range)
  }

  async function addWaiting(range: [number, number]) {
    const { uid } = await one(`select uid from sessions where id = 'model'`)
    const session = `md5('session' || n)::uuid`
    const key = `replace(key, '${uid}', ${session}::text)`
    await Promise.all([
      addSchedules('idle', range, `${Date.now() + 3_600_000} + n * 800`),
      copy(stack, ['sessions', `uid = '${uid}'`], { uid: session, id: `'idle-' || n` }, range),
      copy(stack, ['events', `session = '${uid}'`], { session }, range),
      copy(
        stack,
        ['jobs', `session = '${uid}' and kind = 'parked/alarm'`],
        { session, key },
        range,
      ),
    ])
    await stack.query('analyze sessions, jobs, schedules')
  }

  async function addMemory(when: string) {
    add(`Service memory ${when}: resident`, serviceMemory(stack), 'MB')
    add(`Service memory ${when}: live after a full collection`, await liveMemory(stack), 'MB')
  }

  /** From the time that a timer was set for to the event that it logged, for the tenant `small`. */
  async function addLateness(when: string, since: number) {
    const late = {
      schedule: `
        select extract(epoch from time) * 1000 - (entry::json ->> 'scheduledAt')::bigint as ms, time
        from schedules join schedule_firings on schedule = schedules.uid
          join sessions on sessions.tenant = 'small' and sessions.id = entry::json ->> 'session'
          join events on events.session = sessions.uid and type = 'inbox/added'
        where schedules.tenant = 'small'`,
      sleep: `
        select extract(epoch from woke.time - (parked.data::json #>> '{detail,until}')::timestamptz)
          * 1000 as ms, woke.time
        from sessions join events parked on parked.session = uid and parked.type = 'tool/parked'
          join events woke on woke.session = uid and woke.type = 'tool/answered'
        where sessions.tenant = 'small'`,
    }
    for (const [timer, query] of Object.entries(late)) {
      const { count, ms } = await one(`
        select count(*), percentile_disc(array[0.5, 0.99, 1]) within group (order by ms::float8) as ms
        from (${query}) late where time > to_timestamp(${since / 1000})`)
      for (const [index, name] of ['p50', 'p99', 'worst'].entries())
        add(
          `A ${timer} is late ${when}: ${name} of ${count}`,
          ms[index],
          'ms',
          ['', '≤ 250'][index],
        )
    }
  }

  try {
    const { key } = await api.ok('POST', '/v1/keys', { name: 'probe', tenant: 'small' })
    const small = new Api(api.url, key)
    await api.ok('PUT', '/v1/schedules/model', {
      cron: '0 0 29 2 *',
      timezone: 'Europe/Berlin',
      run,
    })
    await api.start(sleepFor(2_000_000), { agent: 'sleeper', session: 'model' })
    const settled = `select from sessions where id = 'model' and state = 'waiting' and not unrelayed`
    await until('the model to sleep', () => one(settled))
    for (let probe = 0; probe < PROBES; probe++, await sleep(1000 / PROBES))
      await small.ok('PUT', `/v1/schedules/probe-${probe}`, {
        everySeconds: 1,
        overlap: 'queue',
        run,
      })
    /** Starts ten short sleeps a second, until `isDone`. */
    async function probeSleeps(isDone: () => unknown) {
      while (!(await isDone()))
        for (let probe = 0; probe < PROBES; probe++, await sleep(1000 / PROBES))
          await small.start(sleepFor(0.5 + probe / 17), { agent: 'sleeper' })
    }

    await addWaiting([0, WAITING / 100])
    const warm = Date.now() + 3000
    await probeSleeps(() => Date.now() > warm)
    await addMemory('with 1,000 schedules and 1,000 sleeping sessions')
    await addWaiting([WAITING / 100, WAITING])
    const timers = `select count(*)::int from jobs where due > now() + interval '30 minutes'`
    const { count: waiting } = await one(timers)
    if (waiting < 2 * WAITING) throw new Error(`only ${waiting} timers were loaded`)
    await addMemory('with 100,000 of each')
    const calm = Date.now() + 1000
    await probeSleeps(() => Date.now() > calm + PROBE_SECONDS * 1000)
    await addLateness('among them', calm)

    const due = Date.now() + 2000
    await addSchedules('burst', [0, BURST], `${due}`)
    const unstarted = `
      select from sessions where state = 'queued' or state = 'running' and tenant = 'default'
      union all select from jobs where kind like 'schedules/%' and tenant = 'default'
        and due < now() + interval '1 minute' limit 1`
    await probeSleeps(async () => !(await one(unstarted)))
    await addLateness('during the burst, in another tenant', due)
    for (const [type, what] of [
      ['inbox/added', 'run has committed'],
      ['turn/start', 'turn has started'],
    ]) {
      const { count, last } = await one(`
        select count(*)::int, max(time) as last from sessions join events on session = uid
        where sessions.tenant = 'default' and id like 'own\\_%' and type = '${type}'`)
      if (count !== BURST) throw new Error(`${BURST} schedules logged ${count} of ${type}`)
      add(`10,000 due together: the last ${what} after`, (last - due) / 1000, 's', '≤ 30')
    }
    return figures
  } finally {
    await stop()
    await model.stop()
  }
}
