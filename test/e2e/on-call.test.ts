import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { SERVICES } from '@drover/contracts/ids'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { parse } from 'yaml'
import { Api } from '../fixture/api.ts'
import type { Script } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

const ALERT_SECRET = 'the-secret-of-alertmanager'
const EXAMPLE = join(import.meta.dirname, '../../examples/on-call')
const source = (file: string) => readFileSync(join(EXAMPLE, file), 'utf8')
let stack: Stack

/** Does what the agent's prompt says, going by the tools' results. */
const onCall: Script = ({ results }) => {
  const call = (name: string, args = {}) => ({ calls: [{ name, arguments: args }] })
  const [recalled, first, , second, rollback, saved] = results
  if (!recalled) return call('memory', { action: 'search', query: 'checkout incident' })
  if (!first || results.length === 3) return call('check_service')
  const { version, errorRate } = JSON.parse(second ?? first)
  if (errorRate <= 0.05) return `${version} is healthy. I recall: ${recalled}`
  if (!second) return call('sleep', { seconds: 600 })
  if (!rollback) return call('roll_back', { version })
  const note = { name: `Incident with checkout ${version}`, text: rollback }
  return saved ? `${rollback} I recall: ${recalled}` : call('memory', { action: 'write', ...note })
}

beforeAll(async () => {
  const patch = parse(source('cordis.patch.yml'))
  // Otherwise a round would start whenever the test runs across a quarter of an hour.
  patch[0].insert.find(({ id }: { id: string }) => id === 'rounds').config.paused = true
  stack = await startStack({
    patch,
    files: { 'tools.ts': source('tools.ts'), 'releases.json': source('releases.json') },
    env: { ALERT_SECRET, SERVICE_FILE: 'releases.json' },
    script: onCall,
  })
})
afterAll(() => stack?.stop())

const alert = () =>
  new Api(stack.api.url, ALERT_SECRET).ok('POST', '/triggers/alerts', source('alert.json'))
const releasesFile = () => join(stack.dir, 'releases.json')
const releases = () => JSON.parse(readFileSync(releasesFile(), 'utf8'))

async function crashEverything() {
  const { nats, postgres, redis } = stack.servers
  await Promise.all(stack.replicas.map((replica) => replica.kill()))
  await Promise.all([nats.stop('SIGKILL'), redis.stop('SIGKILL'), postgres.stop('SIGQUIT')])
  await nats.wipe()
  await Promise.all([nats.start(), redis.start(), postgres.start()])
  await stack.start(SERVICES)
}

/** Lets ten minutes pass, and approves the rollback that the agent then asks for. */
async function wakeAndApprove(session: string) {
  await stack.api.event(session, 'tool/parked')
  await stack.query("update jobs set due = due - interval '600 s' where kind = 'parked/alarm'")
  const asked = await stack.api.event(session, 'approval/asked')
  expect(releases()).toHaveLength(2)
  await stack.api.ok('POST', `/v1/approvals/${asked.data.id}`, { decision: 'allow' })
}

test('an alert leads to one rollback, though everything crashes while the agent sleeps', async () => {
  const run = await alert()
  await stack.api.event(run.session, 'tool/parked')
  await crashEverything()
  expect(await alert()).toEqual(run)
  await wakeAndApprove(run.session)

  expect((await stack.api.outcome(run.id)).text).toMatch(/^Rolled back to v41. I recall: No note/)
  const calls = await stack.api.events(run.session, 'tool/call')
  expect(calls.map(({ data }) => data.name).join(' ')).toBe(
    'memory check_service sleep check_service roll_back memory',
  )
  expect(releases()).toMatchObject([{ version: 'v41' }])
})

test('a scheduled round finds the next incident, and recalls the last', async () => {
  writeFileSync(releasesFile(), JSON.stringify([...releases(), { version: 'v43', errorRate: 0.2 }]))
  const rounds = await until('the schedule', async () => {
    const { status, body } = await stack.api.send('GET', '/v1/schedules/rounds')
    return status === 200 && body
  })
  const soon = { everySeconds: 1, run: rounds.run }
  await stack.api.ok('PUT', '/v1/schedules/soon', soon)
  const { run, session } = await until('a round', async () => {
    const { items } = await stack.api.ok('GET', '/v1/schedules/soon/runs')
    return items.findLast((firing: { run?: string }) => firing.run)
  })
  await wakeAndApprove(session)

  expect((await stack.api.outcome(run)).text).toMatch(
    /^Rolled back to v41. I recall: {"name":"Incident with checkout v42"/,
  )
})
