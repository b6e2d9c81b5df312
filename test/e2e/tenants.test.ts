import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { Api } from '../fixture/api.ts'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

let stack: Stack

beforeAll(async () => {
  const config = { maxRunning: 3, tenants: { capped: { running: 1, backlog: 1 } } }
  stack = await startStack({ patch: [TEST_TOOLS, { id: 'admission', config }] })
})
afterAll(() => stack?.stop())

async function clientOf(tenant: string) {
  const { key } = await stack.api.ok('POST', '/v1/keys', { name: 'app', tenant })
  return new Api(stack.api.url, key)
}

describe('a busy tenant', () => {
  const hold = (api: Api, text: string) => api.start(play(['effect', { text, gate: text }]))
  const started = (prefix: string) => stack.effects().filter((text) => text.startsWith(prefix))

  test('has its turns wait past its limit, and refused past its backlog', async () => {
    const api = await clientOf('capped')
    const runs = [await hold(api, 'capped-1'), await hold(api, 'capped-2')]
    expect((await api.ok('GET', `/v1/sessions/${runs[1].session}`)).state).toBe('queued')
    expect((await api.send('POST', '/v1/runs', { content: 'one too many' })).body.code).toBe(
      'OVERLOADED',
    )
    for (const gate of ['capped-1', 'capped-2']) stack.open(gate)
    for (const { id } of runs) expect((await api.outcome(id)).reason).toBe('completed')
  })

  test("does not keep another's turn behind its backlog", async () => {
    const [big, small] = await Promise.all([clientOf('big'), clientOf('small')])
    const runs: any[] = []
    for (let turn = 0; turn < 12; turn++) runs.push(await hold(big, `big-${turn}`))
    await until('every place to be taken', () => started('big').length === 3)
    const late = await hold(small, 'small')
    expect((await small.ok('GET', `/v1/sessions/${late.session}`)).state).toBe('queued')

    stack.open(started('big')[0]!)
    await until("the small tenant's turn", () => started('small').length === 1)
    expect(started('big').length).toBeLessThan(5)
    for (const gate of ['small', ...runs.map((_, turn) => `big-${turn}`)]) stack.open(gate)
    for (const { id } of runs) expect((await big.outcome(id)).reason).toBe('completed')
  })
})
