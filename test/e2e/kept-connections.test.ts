import { Agent, type IncomingMessage, request } from 'node:http'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { until } from '../fixture/processes.ts'
import { API_KEY, type Replica, type Stack, startStack } from '../fixture/stack.ts'

let stack: Stack
beforeAll(async () => {
  stack = await startStack({ processes: [['session-store']] })
})
afterAll(() => stack.stop())

/** Sends a request's head. `end` sends the rest, and resolves once the answer has been read. */
function begin({ url }: Replica, agent: Agent) {
  const headers = { authorization: `Bearer ${API_KEY}`, 'content-type': 'application/json' }
  const sent = request(`${url}/v1/sessions`, { method: 'POST', agent, headers })
  const answer = new Promise<IncomingMessage>((resolve, reject) => {
    sent.on('error', reject).on('response', (response) => {
      response.resume().on('end', () => resolve(response))
    })
  })
  sent.flushHeaders()
  return {
    async end() {
      sent.end('{}')
      const { statusCode, headers } = await answer
      return { status: statusCode, connection: headers.connection, reused: sent.reusedSocket }
    },
  }
}

/** Starts an `api`, opens a kept-alive connection for each agent, and tells it to stop. */
async function stopping(lingerSeconds: number, agents: Agent[], meanwhile = (_: Replica) => {}) {
  const env = { DROVER_LINGER_SECONDS: `${lingerSeconds}`, DROVER_DRAIN_SECONDS: '3600' }
  const api = await (await stack.spawn(['api'], env)).ready()
  for (const agent of agents)
    expect(await begin(api, agent).end()).toMatchObject({ status: 201, connection: 'keep-alive' })
  meanwhile(api)
  // After this round trip, the replica has read whatever `meanwhile` sent.
  await fetch(`${api.url}/readyz`)
  api.signal('SIGTERM')
  await until('the drain', async () => (await fetch(`${api.url}/readyz`)).status === 503)
  return api
}

const keeping = () => new Agent({ keepAlive: true })

it('answers on kept-alive connections while it stops, and exits once their callers have left', async () => {
  const [first, second] = [keeping(), keeping()]
  const api = await stopping(3600, [first, second])
  const last = { status: 201, connection: 'close' }

  expect(await begin(api, first).end()).toEqual({ ...last, reused: true })
  expect(await begin(api, keeping()).end()).toEqual({ ...last, reused: false })
  expect(await begin(api, second).end()).toEqual({ ...last, reused: true })
  expect(await api.exited).toBe(0)
})

it('after the linger time, refuses only new connections, and does not wait for idle ones', async () => {
  const [busy, resting, idle] = [keeping(), keeping(), keeping()]
  let open!: ReturnType<typeof begin>
  const api = await stopping(0, [busy, resting, idle], (api) => {
    open = begin(api, busy)
  })

  expect(await begin(api, keeping()).end()).toMatchObject({ status: 503, connection: 'close' })
  expect(await begin(api, resting).end()).toMatchObject({ status: 201, connection: 'close' })
  expect(await open.end()).toMatchObject({ status: 201, connection: 'close' })
  expect(await api.exited).toBe(0)
})
