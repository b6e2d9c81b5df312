import { once } from 'node:events'
import { createServer } from 'node:http'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { freePort, Process } from '../fixture/processes.ts'
import { MAIN, type Stack, startStack } from '../fixture/stack.ts'

let stack: Stack
let providerUrl: string

/** A provider's list of models. */
const provider = createServer(({ url, headers }, response) => {
  if (url !== '/v1/models') return void response.writeHead(404).end()
  response.writeHead(headers.authorization === 'Bearer right-key' ? 200 : 401).end('{}')
})

beforeAll(async () => {
  const port = await freePort()
  await once(provider.listen(port, '127.0.0.1'), 'listening')
  providerUrl = `http://127.0.0.1:${port}`
  stack = await startStack()
})
afterAll(async () => {
  await stack?.stop()
  provider.close()
})

describe('drover doctor', () => {
  async function doctor(env: object) {
    const options = { env: { ...stack.env, OPENAI_BASE_URL: `${providerUrl}/v1`, ...env } }
    const command = new Process(process.execPath, [MAIN, 'doctor'], options)
    await once(command.child, 'close')
    return { code: await command.exited, output: command.output }
  }

  test('passes a deployment that works', async () => {
    const { code, output } = await doctor({ OPENAI_API_KEY: 'right-key' })
    expect([code, output.match(/^ok +\S+/gm)?.map((line) => line.slice(6))], output).toEqual([
      0,
      ['config', 'NATS', 'PostgreSQL', 'Redis', 'sandbox', 'openai'],
    ])
  })

  test('names each fault and its cure, and shows no password', async () => {
    const closed = `127.0.0.1:${await freePort()}`
    const { code, output } = await doctor({
      PATH: stack.dir,
      DROVER_NATS_URL: `nats://user:hunter2222@${closed}`,
      DROVER_REDIS_URL: `redis://:hunter2222@${closed}`,
      DROVER_DATABASE_URL: stack.servers.postgres.url.replace(/postgres$/, 'template1'),
    })
    expect(code).toBe(1)
    for (const finding of [
      /fail +NATS .*\n.*DROVER_NATS_URL/,
      /warn +PostgreSQL .*migrations to apply\n.*Start session-store/,
      /fail +Redis .*ECONNREFUSED.*\n.*DROVER_REDIS_URL/,
      /fail +sandbox .*\n.*bubblewrap is not installed/,
      /fail +openai .*refuses the key.*\n.*OPENAI_API_KEY/,
    ])
      expect(output).toMatch(finding)
    expect(output).not.toContain('hunter2222')
  })
})
