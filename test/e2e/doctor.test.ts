import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { type Clouds, startClouds } from '../fixture/clouds.ts'
import { startIssuer } from '../fixture/issuer.ts'
import { freePort, Process } from '../fixture/processes.ts'
import { MAIN, type Stack, startStack } from '../fixture/stack.ts'

let stack: Stack
let clouds: Clouds

beforeAll(async () => {
  stack = await startStack({
    script({ headers, body }) {
      if (headers.authorization !== 'Bearer right-key')
        return { status: 401, error: { message: `Incorrect key: ${headers.authorization}` } }
      if (body.model === 'misspelt') return { status: 404, error: { message: 'No such model' } }
      const calls = [{ name: body.tools?.[0].function.name ?? '', arguments: { word: 'hello' } }]
      return body.model === 'chatty' ? 'Hello!' : { calls }
    },
  })
  clouds = await startClouds(stack.dir, stack.model.url)
})
afterAll(async () => {
  await stack?.stop()
  clouds?.stop()
})

describe('drover doctor', () => {
  async function doctor(env: object, ...args: string[]) {
    const options = { env: { ...stack.env, ...env } }
    const command = new Process(process.execPath, [MAIN, 'doctor', ...args], options)
    await once(command.child, 'close')
    return { code: await command.exited, output: command.output }
  }

  test('passes a deployment that works', async () => {
    const { code, output } = await doctor({ OPENAI_API_KEY: 'right-key' })
    expect([code, output.match(/^ok +\S+/gm)?.map((line) => line.slice(6))], output).toEqual([
      0,
      ['config', 'NATS', 'PostgreSQL', 'Redis', 'sandbox', 'openai/scripted', 'prices'],
    ])
    expect(stack.model.requests).toHaveLength(1)
  })

  test("sends one request on each route, with its agent's parameters, and judges each", async () => {
    const agent = (id: string, config: object) => ({ id, name: 'drover-harness/agent', config })
    const patch = join(stack.dir, 'routes.patch.yml')
    const insert = [
      agent('a', { model: 'openai/gpt-4o', params: { temperature: 0.25 } }),
      agent('b', { model: 'openai/gpt-4o', fallbacks: ['openai/chatty', 'openai/misspelt'] }),
      agent('c', { model: 'vertex/claude-haiku-4-5', fallbacks: ['nobody/x', 'anthropic/x'] }),
      { id: 'parrot', name: join(import.meta.dirname, 'plugins/parrot.ts') },
    ]
    writeFileSync(patch, JSON.stringify([{ insert }]))
    const env = {
      ...clouds.env,
      OPENAI_API_KEY: 'right-key',
      DROVER_MODEL: 'bedrock/global.anthropic.claude-sonnet-5-5',
    }
    const { code, output } = await doctor(env, 'llm-gateway', '--patch', patch)
    expect(code).toBe(1)
    for (const finding of [
      /ok +bedrock\/\S+ +called a tool .* window 1,000,000; cost \$0\.009000/,
      /ok +vertex\/claude-haiku-4-5 +called a tool/,
      /ok +openai\/gpt-4o +called a tool/,
      /warn +openai\/chatty .*did not call the tool/,
      /fail +openai\/misspelt .*404 No such model\n.*the model's name/,
      /fail +nobody\/x .*no provider "nobody"/,
      /fail +anthropic\/x .*give llm-gateway ANTHROPIC_API_KEY/,
      /warn +azure +no route names it/,
    ])
      expect(output).toMatch(finding)
    expect(stack.model.requests.filter(({ body }) => body.model === 'gpt-4o')).toMatchObject([
      { body: { temperature: 0.25 } },
    ])
  })

  test("fetches each OIDC issuer's keys, and catches a name that its tokens would not have", async () => {
    const { url, stop } = await startIssuer()
    onTestFinished(stop)
    const issuers = [
      { issuer: url },
      { issuer: `${url}/` },
      { issuer: `${url}/a`, jwksUrl: `${url}/not-keys` },
    ].map((issuer) => ({ ...issuer, audience: 'drover', tenant: 'acme' }))
    const patch = join(stack.dir, 'oidc.patch.yml')
    writeFileSync(patch, JSON.stringify([{ id: 'oidc', config: { issuers } }]))
    const { output } = await doctor({}, 'api', '--patch', patch)
    for (const finding of [
      /ok +http:\S+\d +publishes 1 signing key/,
      /fail +http:\S+\/ +it calls itself .*\n.*exactly the tokens' `iss`/,
      /fail +http:\S+\/a .*is not a set of keys\n.*`jwksUrl`/,
    ])
      expect(output).toMatch(finding)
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
      /fail +sandbox .*bubblewrap is not installed\n.*Install it/,
      /fail +openai\/scripted .*401 Incorrect key: Bearer \[key\].*OPENAI_API_KEY/,
    ])
      expect(output).toMatch(finding)
    expect(output).not.toContain('hunter2222')
  })
})
