import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { Api } from '../../test/fixture/api.ts'
import { play } from '../../test/fixture/model.ts'
import { until } from '../../test/fixture/processes.ts'
import { MAIN, type Stack, startStack } from '../../test/fixture/stack.ts'

const ASK = play(['ask_user_question', { questions: [{ question: 'Go on?' }] }])
const run = { content: 'Hello' }
const webhooks: any[] = []
const receiver = createServer(async (request, response) => {
  webhooks.push(await json(request))
  response.end()
})

let stack: Stack
let api: Api

const put = (id: string, body: object, as = api) => as.ok('PUT', `/v1/schedules/${id}`, body)
const get = (id: string) => api.ok('GET', `/v1/schedules/${id}`)
const firings = async (id: string): Promise<any[]> =>
  (await api.ok('GET', `/v1/schedules/${id}/runs`)).items.toReversed()
const firedUntil = (id: string, holds: (items: any[]) => unknown) =>
  until(`firings of ${id}`, () => firings(id).then((items) => (holds(items) ? items : undefined)))
const cli = async (...args: string[]) => {
  const process = stack.node(MAIN, 'schedules', ...args, '--url', api.url)
  await process.exited
  return process.output
}

beforeAll(async () => {
  await new Promise<void>((resolve) => receiver.listen(0, '127.0.0.1', resolve))
  const webhook = {
    url: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`,
    secret: `whsec_${'a'.repeat(32)}`,
    types: ['schedule.failing'],
  }
  const insert = [
    { id: 'hook', name: 'drover-harness/webhook', config: webhook },
    { id: 'nightly', name: 'drover-harness/schedule', config: { cron: '0 0 29 2 *', run } },
    { id: 'planner', name: 'drover-harness/agent', config: { tools: { add: ['schedule_*'] } } },
  ]
  stack = await startStack({
    patch: [
      { insert },
      { id: 'schedule-store', config: { history: 20, perSession: 1, minSeconds: 2 } },
    ],
    processes: [
      ['session-store', 'api', 'agent-loop', 'llm-gateway', 'tool-executor'],
      ['session-store'],
    ],
  })
  api = stack.api
})
afterAll(async () => {
  receiver.close()
  await stack?.stop()
})

test.concurrent('a preview has the times or the refusal that the schedule would get, and stores nothing', async () => {
  const preview = (timing: object) => api.send('POST', '/v1/schedules/preview', timing)
  const timing = { cron: '0 9 29 2 *', timezone: 'Europe/Berlin' }
  const { body } = await preview(timing)
  expect((await api.send('GET', '/v1/schedules/preview')).status).toBe(404)
  expect(body.next).toHaveLength(5)
  expect(body.next).toEqual((await put('preview', { ...timing, run })).next)
  expect((await preview({ cron: '0 0 30 2 *' })).body.detail).toMatch(/never fires/)
  await api.ok('DELETE', '/v1/schedules/preview')
})

test.concurrent('with two stores each firing is one run, and a replacement keeps the history', async () => {
  const body = { everySeconds: 1, overlap: 'queue', run: { ...run, session: 'beat' } }
  expect((await put('beat', body)).next).toHaveLength(5)
  await firedUntil('beat', (items) => items[2]?.reason)
  expect(await put('beat', { ...body, paused: true })).toMatchObject({ paused: true, next: [] })
  const items = await until('the last run to end', async () => {
    const [items, sent] = [await firings('beat'), await api.events('beat', 'inbox/added')]
    const started = items.flatMap(({ run }) => run ?? [])
    return `${started}` === `${sent.map(({ data }) => data.run)}` && items
  })
  expect(new Set(items.map(({ scheduledAt }) => scheduledAt)).size).toBe(items.length)
  expect((await api.ok('GET', `/v1/runs/${items[0].run}`)).reason).toBe('completed')
})

test.concurrent('an unfinished run makes the next firing skip or wait, until its session is erased', async () => {
  await put('skips', { everySeconds: 1, run: { content: ASK } })
  await put('waits', { everySeconds: 1, overlap: 'queue', run: { content: ASK } })
  const [first, second] = await firedUntil('skips', (items) => items[0]?.run && items[1])
  expect(second).toMatchObject({ skipped: true, error: { code: 'OVERLAP' } })
  await until('a queued firing', async () => (await get('waits')).queued > 0)
  const waiting = await firedUntil('waits', (items) => items[0])
  expect(waiting).toHaveLength(1)
  for (const { session } of [first, waiting[0]]) await api.ok('DELETE', `/v1/sessions/${session}`)
  for (const id of ['skips', 'waits']) {
    await firedUntil(id, (items) => items.slice(1).some(({ run }) => run))
    await api.ok('DELETE', `/v1/schedules/${id}`)
  }
})

test.concurrent('a schedule acts for its maker, and pauses when the key is revoked or the user erased', async () => {
  const made = await api.ok('POST', '/v1/keys', { name: 'app' })
  await put('keyed', { cron: '@yearly', run }, new Api(api.url, made.key))
  await api.ok('DELETE', `/v1/keys/${made.id}`)
  expect(await get('keyed')).toMatchObject({ paused: true, pausedBy: 'key-revoked', next: [] })
  expect((await api.fetch('POST', '/v1/schedules/keyed/resume')).status).toBe(409)
  expect(await put('keyed', { cron: '@yearly', run })).toMatchObject({ paused: false })

  await put('hers', { everySeconds: 1, run }, api.as('alice'))
  const [{ session }] = await firedUntil('hers', (items) => items[0]?.run)
  expect((await api.as('alice').event(session, 'turn/start')).data.principal).toBe('user:alice')
  await api.ok('DELETE', '/v1/users/user:alice')
  const erased = await get('hers')
  expect([erased.pausedBy, erased.run, erased.owner]).toEqual([
    'owner-erased',
    undefined,
    undefined,
  ])
  expect((await api.ok('GET', '/v1/sessions?owner=user:alice')).items).toEqual([])
})

test.concurrent('a schedule that keeps failing shows in a webhook and a metric', async () => {
  await api.ok('PUT', '/v1/agents/doomed', { extends: 'default' })
  await put('broken', { everySeconds: 1, run: { ...run, agent: 'doomed' } })
  await api.ok('DELETE', '/v1/agents/doomed')
  expect(await until('the webhook', async () => webhooks[0])).toMatchObject({
    type: 'schedule.failing',
    data: {
      tenant: 'default',
      schedule: 'broken',
      failures: 3,
      error: { code: 'AGENT_NOT_FOUND' },
    },
  })
  expect(await (await fetch(`${api.url}/metrics`)).text()).toContain('drover_failing_schedules 1')

  // Its history holds 20, so after 20 more firings the earlier ones are gone.
  const [oldest] = await firings('broken')
  await stack.query(`
    update schedules set state = jsonb_set(state::jsonb, '{last,number}',
      to_jsonb((state::jsonb #>> '{last,number}')::int + 20)) where id = 'broken'`)
  await firedUntil('broken', ([first]) => first?.scheduledAt > oldest.scheduledAt)
})

test.concurrent('an agent comes back to its session, within its limits', async () => {
  const call = async (name: string, input: object) => {
    await api.run(play([name, input]), { agent: 'planner', session: 'plan' })
    return (await api.events('plan', 'tool/result')).at(-1).data.content
  }
  const message = 'Look again'
  expect(await call('schedule_create', { everySeconds: 1, message })).toContain('2 seconds apart')
  const { id } = JSON.parse(await call('schedule_create', { cron: '0 0 29 2 *', message }))
  expect(await call('schedule_create', { inSeconds: 60, message })).toContain('may have 1')
  expect(JSON.parse(await call('schedule_list', {}))).toMatchObject([{ id }])
  expect(await call('schedule_delete', { id: 'nightly' })).toContain('no schedule')
  expect(await call('schedule_delete', { id })).toBe('Deleted.')
  const once = JSON.parse(await call('schedule_create', { inSeconds: 2, message }))
  await firedUntil(once.id, (items) => items[0]?.reason)
  const { data } = (await api.events('plan', 'inbox/added')).at(-1)
  expect(data).toMatchObject({ principal: 'operator', content: expect.stringContaining(message) })
})

test.concurrent('schedules come from a patch or the CLI, and a wrong one is refused', async () => {
  await until('the row', async () => (await api.fetch('GET', '/v1/schedules/nightly')).ok)
  expect(await get('nightly')).toMatchObject({ source: 'patch', principal: 'schedule:nightly' })
  expect((await api.fetch('DELETE', '/v1/schedules/nightly')).status).toBe(409)
  expect(await cli('set', 'cli', 'Hi', '--at', '2999-01-01T01:00:00+01:00')).toContain(
    '2999-01-01T00',
  )
  expect(await cli('list')).toMatch(/nightly +0 0 29 2 \* \(UTC\)/)
  const page = await api.ok('GET', '/v1/schedules?limit=1')
  expect(page.next).toBe(page.items[0].id)
  for (const timing of [{ cron: '0 0 31 4 *' }, { at: '2020-01-01T00:00:00Z' }]) {
    const response = await api.fetch('PUT', '/v1/schedules/wrong', { ...timing, run })
    expect([response.status, await response.text()]).toEqual([
      400,
      expect.stringContaining('never fires'),
    ])
  }
})

test('a row that is taken out of the patch takes its schedule with it', async () => {
  writeFileSync(stack.patchFile, '[]')
  await stack.start(['session-store'])
  await until(
    'it to go',
    async () => (await api.fetch('GET', '/v1/schedules/nightly')).status === 404,
  )
  expect(await stack.query(`select from schedules where id = 'cli'`)).toHaveLength(1)
})
