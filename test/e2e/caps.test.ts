import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { Drover } from '@drover/client'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { periodAt } from '../../plugins/usage/caps/rules.ts'
import { Api } from '../fixture/api.ts'
import { obey, play } from '../fixture/model.ts'
import { freePort } from '../fixture/processes.ts'
import { API_KEY, CAREFUL_AGENT, type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'
import { strictProvider } from '../sessions/strict-provider.ts'

/** The scripted model reports this many tokens for each reply. */
const STEP = 15
const ECHO = ['echo', { text: 'hi' }] as const

let stack: Stack
let operator: Api
const warnings: any[] = []
const receiver = createServer(async (request, response) => {
  warnings.push({ ...((await json(request)) as any).data, message: request.headers['webhook-id'] })
  response.end()
})

beforeAll(async () => {
  const port = await freePort()
  await once(receiver.listen(port, '127.0.0.1'), 'listening')
  const secret = `whsec_${Buffer.alloc(32, 7).toString('base64')}`
  const hook = { url: `http://127.0.0.1:${port}`, secret, types: ['cap.warning'] }
  const insert = [
    strictProvider(128_000),
    {
      id: 'priced',
      name: 'drover-harness/agent',
      config: { model: 'strict/128000', fallbacks: ['openai/spare'] },
    },
    { id: 'hook', name: 'drover-harness/webhook', config: hook },
  ]
  stack = await startStack({
    processes: [['api', 'session-store', 'llm-gateway', 'tool-executor'], ['agent-loop']],
    patch: [
      TEST_TOOLS,
      CAREFUL_AGENT,
      { insert },
      { id: 'model-retry', config: { firstDelayMs: 1 } },
    ],
  })
  operator = stack.api
})
afterEach(() => {
  stack.model.script = obey
})
afterAll(() => {
  receiver.close().closeAllConnections()
  return stack?.stop()
})

async function adminOf(tenant: string): Promise<Api> {
  const scopes = ['read', 'run', 'approve', 'agents', 'admin']
  return new Api(
    operator.url,
    (await operator.ok('POST', '/v1/keys', { name: 'a', tenant, scopes })).key,
  )
}

describe('caps', () => {
  test.each([
    ['day', '2031-12-31T23:59:59.999Z', '2031-12-31', '2032-01-01T00:00:00.000Z'],
    ['month', '2032-02-29T00:00:00.000Z', '2032-02-01', '2032-03-01T00:00:00.000Z'],
  ] as const)('the %s of %s starts on %s', (period, now, start, resetsAt) => {
    expect(periodAt(period, new Date(now))).toEqual({ start, resetsAt })
  })

  test('end a turn in its course, say when they reset, and warn once', async () => {
    const team = await adminOf('runaway')
    const { resetsAt } = await team.ok('PUT', '/v1/caps/all', { period: 'month', tokens: 3 * STEP })
    const outcome = await team.run(play(ECHO, ECHO, ECHO, ECHO, ECHO))
    expect(outcome).toMatchObject({
      reason: 'budget',
      usage: { outputTokens: 15 },
      error: { code: 'CAP_REACHED', message: expect.stringContaining(resetsAt) },
    })
    expect(await team.run('more')).toMatchObject({ reason: 'budget', usage: { inputTokens: 0 } })
    expect((await team.ok('GET', '/v1/caps/all')).spent.tokens).toBe(3 * STEP)
    expect((await operator.run('hello')).reason).toBe('completed')

    // The last reply of a turn crosses 80% of the raised cap.
    await team.ok('PUT', '/v1/caps/all', { period: 'month', tokens: 5 * STEP })
    expect((await team.run('more')).reason).toBe('completed')
    const sent = () =>
      new Set(warnings.filter(({ tenant }) => tenant === 'runaway').map(({ message }) => message))
    await expect.poll(() => sent().size).toBe(2)
    expect(warnings.at(-1)).toMatchObject({ id: 'all', percent: 80, cap: { tokens: 5 * STEP } })
    await Promise.all([team.run('a'), team.run('b')])
    await expect.poll(() => stack.query("select from jobs where kind like 'caps/%'")).toEqual([])
    expect(await stack.query("select from events where type = 'cap/warned'")).toHaveLength(2)

    await stack.query("update usage_totals set day = day - 31 where tenant = 'runaway'")
    await stack.query("update usage_open set day = day - 31 where tenant = 'runaway'")
    expect((await team.run('next month')).reason).toBe('completed')
  })

  test("count an end user's open turns, and stop only that user or agent", async () => {
    const team = await adminOf('people')
    const [kim, bob] = [team.as('kim'), team.as('bob')]
    await team.ok('PUT', '/v1/caps/kim', { period: 'month', tokens: 2 * STEP, owner: 'kim' })
    await team.ok('PUT', '/v1/caps/priced', { period: 'month', cost: 1e-6, agent: 'priced' })
    const { session } = await kim.start(play(ECHO, ['effect', { text: 'x' }]), { agent: 'careful' })
    await kim.event(session, 'approval/asked')
    const reasons = async (as: Api, agent?: string) => [
      (await as.run('1', { agent })).reason,
      (await as.run('2', { agent })).reason,
    ]
    expect(await reasons(kim)).toEqual(['completed', 'budget'])
    expect(await reasons(bob, 'priced')).toEqual(['completed', 'budget'])
    expect(await reasons(bob)).toEqual(['completed', 'completed'])

    expect((await kim.ok('GET', '/v1/caps')).items).toMatchObject([{ owner: 'user:kim' }])
    expect((await bob.send('GET', '/v1/caps/kim')).status).toBe(404)
    expect((await kim.send('DELETE', '/v1/caps/kim')).status).toBe(403)
    await team.ok('DELETE', '/v1/users/user:kim')
    expect((await team.ok('GET', '/v1/caps')).items).toMatchObject([{ id: 'priced' }])

    await team.ok('PUT', '/v1/caps/money', { period: 'month', cost: 100 })
    expect((await team.run(play(ECHO))).error.code).toBe('PRICE_UNKNOWN')
  })

  test('on an agent count the stored agents that extend it', async () => {
    const team = await adminOf('extender')
    const cap = { period: 'month', tokens: STEP, agent: 'default' }
    await operator.ok('PUT', '/v1/caps/base?tenant=extender', cap)
    await team.ok('PUT', '/v1/agents/mine', { extends: 'default' })
    expect((await team.run('1', { agent: 'mine' })).reason).toBe('completed')
    expect((await team.run('2', { agent: 'mine' })).reason).toBe('budget')
    expect((await team.ok('GET', '/v1/usage?groupBy=agent,version')).items).toMatchObject([
      { agent: 'mine', version: 1, turns: 2, failures: 1 },
    ])
  })

  test("a team cannot lift the operator's cap, or touch another tenant's", async () => {
    const team = await adminOf('held')
    const { caps } = new Drover({ url: operator.url, key: API_KEY })
    const wide = { period: 'day', tokens: 1e9 }
    await caps.set('plan', { period: 'day', tokens: 0 }, { tenant: 'held' })
    for (const [as, method, path] of [
      [team, 'PUT', '/v1/caps/plan'],
      [team, 'PUT', '/v1/caps/plan?tenant=held'],
      [team, 'DELETE', '/v1/caps/plan'],
      [team, 'PUT', '/v1/caps/plan?tenant=default'],
      [operator.as('kim'), 'DELETE', '/v1/caps/plan?tenant=held'],
    ] as const)
      expect((await as.send(method, path, method === 'PUT' ? wide : undefined)).status).toBe(403)
    await team.ok('PUT', '/v1/caps/own', wide)
    expect((await team.send('PUT', '/v1/caps/twin', wide)).status).toBe(409)
    expect((await team.send('PUT', '/v1/caps/own', { period: 'day' })).status).toBe(400)
    expect((await team.run('hello')).reason).toBe('budget')
    await caps.delete('plan', { tenant: 'held' })
    expect((await team.run('hello')).reason).toBe('completed')
  })
})

describe('the usage that caps count', () => {
  test('is split between the models of a turn, and grouped, paged and exported', async () => {
    const team = await adminOf('report')
    stack.model.script = (request) => {
      const isSecondStep = request.body.messages.at(-1).role === 'tool'
      return isSecondStep && request.body.model !== 'spare' ? { status: 503 } : obey(request)
    }
    await team.as('kim').run(play(ECHO), { agent: 'priced' })
    stack.model.script = () => ({ status: 400 })
    await team.as('bob').run('hello')

    const report = await team.ok('GET', '/v1/usage?groupBy=model')
    expect(report).toMatchObject({ turns: 2, failures: 1, steps: 3, next: null })
    expect(report.latencyMs.max).toBeGreaterThanOrEqual(report.latencyMs.mean)
    expect(report.items).toMatchObject([
      { model: 'openai/scripted', turns: 1, failures: 1, steps: 1 },
      { model: 'openai/spare', turns: 1, failures: 0, steps: 2, usage: { inputTokens: 10 } },
      { model: 'strict/128000', turns: 0, usage: { inputTokens: 10, cost: 0.00002 } },
    ])

    const first = await team.ok('GET', '/v1/usage?groupBy=agent,owner&limit=1')
    const second = await team.ok(
      'GET',
      `/v1/usage?groupBy=owner&groupBy=agent&limit=1&after=${first.next}`,
    )
    expect([first, second]).toMatchObject([
      { turns: 2, items: [{ owner: 'user:bob', agent: 'default' }] },
      { turns: 2, items: [{ owner: 'user:kim', agent: 'priced' }], next: null },
    ])
    expect((await team.send('GET', `/v1/usage?groupBy=day&after=${first.next}`)).status).toBe(400)

    const csv = await team
      .as('kim')
      .fetch('GET', '/v1/usage?groupBy=owner,model&limit=1', undefined, { accept: 'text/csv' })
    expect((await csv.text()).split('\r\n').map((line) => line.split(',', 3).join())).toEqual([
      'owner,model,turns',
      'user:kim,openai/spare,1',
      'user:kim,strict/128000,0',
      '',
    ])

    const { items } = await operator.ok('GET', '/v1/usage?groupBy=tenant')
    expect(items).toContainEqual(expect.objectContaining({ tenant: 'report', turns: 2 }))
    for (const as of [team, operator.as('kim')])
      for (const query of ['groupBy=tenant', 'tenant=*', 'tenant=held&format=csv'])
        expect((await as.send('GET', `/v1/usage?${query}`)).status).toBe(403)
  })
})
