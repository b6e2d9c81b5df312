import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { type Clouds, eventFrame, exceptionFrame, startClouds } from '../fixture/clouds.ts'
import { type Model, play, startModel } from '../fixture/model.ts'
import { verifySigV4 } from '../fixture/sigv4.ts'
import { type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

const PROFILE = 'arn:aws:bedrock:us-east-2:123456789012:application-inference-profile/a1b2c3'
const ROUTES = {
  bedrock: 'bedrock/global.anthropic.claude-sonnet-5-6',
  regional: 'bedrock/eu.anthropic.claude-sonnet-4-5-20250929-v1:0',
  profile: `ohio/${PROFILE}`,
  keyed: 'keyed/global.anthropic.claude-sonnet-5-5',
  vertex: 'vertex/claude-haiku-4-5@20251001',
  azure: 'azure/prod-chat',
  proxied: 'proxy/prod-chat',
}

const dir = mkdtempSync(join(tmpdir(), 'drover-clouds-'))
let stack: Stack
let clouds: Clouds
let openai: Model

const provider = (id: string, config: object) => ({ id, name: 'drover-harness/provider', config })
const last = () => clouds.requests.at(-1) as Clouds['requests'][number]
const run = (agent: string, content = 'Echo something.') => stack.api.run(content, { agent })
const windowOf = async (session: string) =>
  (await stack.api.event(session, 'request/header')).data.route.contextWindow
const failures = async (session: string) =>
  (await stack.api.events(session, 'assistant/attempt')).map(({ data }) => data.error)

beforeAll(async () => {
  openai = await startModel()
  clouds = await startClouds(dir, openai.url)
  const agents = Object.entries(ROUTES).map(([id, model]) => ({
    id: `on-${id}`,
    name: 'drover-harness/agent',
    config: { model, params: { temperature: 0.5 }, tools: { allow: ['echo'] } },
  }))
  const providers = [
    provider('ohio', {
      preset: 'bedrock',
      region: 'us-east-2',
      models: { [PROFILE]: { standsFor: 'us.anthropic.claude-opus-5-5' } },
    }),
    provider('keyed', { preset: 'bedrock', apiKey: 'key-of-bedrock' }),
    provider('azure', {
      protocol: 'chat-completions',
      models: { 'prod-chat': { standsFor: 'gpt-5.5' } },
    }),
    provider('proxy', { preset: 'azure', protocol: 'chat-completions', baseUrl: openai.url }),
  ]
  stack = await startStack({
    env: {
      ...clouds.env,
      ANTHROPIC_API_KEY: 'meant-for-anthropic',
      ANTHROPIC_CUSTOM_HEADERS: 'x-team: meant-for-anthropic',
    },
    patch: [
      TEST_TOOLS,
      { insert: [...agents, ...providers] },
      { id: 'model-retry', config: { attempts: 2, firstDelayMs: 1 } },
    ],
  })
})
afterAll(async () => {
  await stack?.stop()
  clouds?.stop()
  openai?.stop()
  rmSync(dir, { recursive: true })
})

test("the tests' verifier accepts the `get-vanilla` case of AWS's test suite, and nothing near it", () => {
  const request = {
    method: 'GET',
    url: '/',
    body: Buffer.of(),
    headers: {
      host: 'example.amazonaws.com',
      'x-amz-date': '20150830T123600Z',
      authorization:
        'AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE/20150830/us-east-1/service/aws4_request, SignedHeaders=host;x-amz-date, Signature=5fa00fa31553b73ebf1942676e86291e8372ff2a2260956d9b8aae1d763fbf31',
    },
  }
  const secret = () => 'wJalrXUtnFEMI/K7MDENG+bPxRfiCYEXAMPLEKEY'
  expect(verifySigV4(request, secret).scope).toBe('us-east-1/service')
  for (const change of [{ url: '/a' }, { body: Buffer.of(1) }, { method: 'POST' }])
    expect(() => verifySigV4({ ...request, ...change }, secret)).toThrow('does not match')
})

describe('Claude on Bedrock', () => {
  test("fails with STS's reason while the pod's role is refused, and works once it is not", async () => {
    expect(clouds.issued).toEqual({ aws: [], google: [], azure: [] })
    clouds.stsRefuses = true
    expect((await run('on-bedrock')).error).toEqual({
      code: 'AUTHENTICATION',
      message: expect.stringMatching(/Not authorized to assume it.*AWS credentials/),
    })
    clouds.stsRefuses = false
    expect((await run('on-bedrock')).text).toBe('Done ✓')
  })

  test("signs each step with the role's cached credentials, and follows the model's rules", async () => {
    const { text, session } = await run('on-bedrock')
    const { url, sender, body, headers, text: sent } = last()
    expect([text, sender, clouds.issued.aws.length]).toEqual([
      'Done ✓',
      'awsCredential0 eu-west-1/bedrock',
      1,
    ])
    expect(url).toBe('/model/global.anthropic.claude-sonnet-5-6/invoke-with-response-stream')
    expect(body).toMatchObject({
      anthropic_version: 'bedrock-2023-05-31',
      anthropic_beta: ['thinking-binding-controls-2026-08-01'],
      thinking: { type: 'adaptive' },
    })
    expect(body.temperature).toBeUndefined()
    expect(body.messages.at(-1).content.at(-1).cache_control).toEqual({ type: 'ephemeral' })
    expect(sent).toContain('"id":12345678901234567890')
    expect(JSON.stringify(headers)).not.toMatch(/anthropic/i)
    expect(await windowOf(session)).toBe(1_000_000)
  })

  test("counts the region's price, with cache reads and writes", async () => {
    const { usage } = await run('on-regional')
    const step = 1000 * 3.3 + 10_000 * 0.33 + 2000 * 4.125 + 100 * 16.5
    expect(usage.cost).toBeCloseTo((2 * step) / 1e6, 9)
    expect(last().body.temperature).toBe(0.5)
  })

  test("takes an inference profile's ARN for the model that its row names", async () => {
    const { usage, session } = await run('on-profile')
    expect(decodeURIComponent(last().url.split('/')[2])).toBe(PROFILE)
    expect(last().sender).toMatch(/ us-east-2\/bedrock$/)
    expect(last().body.thinking.type).toBe('adaptive')
    expect([usage.cost > 0, await windowOf(session)]).toEqual([true, 1_000_000])
  })

  test('renews credentials that expired early', async () => {
    clouds.issued.aws.push('newer')
    const { text, session } = await run('on-bedrock')
    expect([text, await failures(session)]).toMatchObject(['Done ✓', [{ code: 'AUTHENTICATION' }]])
  })

  test('sends a Bedrock API key in place of a signature', async () => {
    expect([(await run('on-keyed')).text, last().sender]).toEqual(['Done ✓', 'key-of-bedrock'])
  })

  test.each([
    ['RATE_LIMITED', exceptionFrame('throttlingException', 'Too many tokens, please wait.')],
    ['PROVIDER_ERROR', exceptionFrame('modelStreamErrorException', 'Try your request again.')],
    ['TIMEOUT', exceptionFrame('modelTimeoutException', 'The model took too long.')],
    ['TRUNCATED', eventFrame({ type: 'message_stop' }).subarray(0, 30)],
    ['TRUNCATED', eventFrame({ type: 'message_stop' }).fill(0, 90, 91)],
  ])('retries a stream that ends in %s', async (code, fault) => {
    clouds.faults.push(fault)
    const { text, session } = await run('on-bedrock')
    expect([text, await failures(session)]).toMatchObject(['Done ✓', [{ code }]])
  })

  test('keeps the session token out of the log when AWS quotes the request', async () => {
    clouds.forgetsSecrets = true
    const { error, session } = await run('on-bedrock')
    clouds.forgetsSecrets = false
    expect(error.message).toMatch(/does not match.*x-amz-security-token:\[key\]/s)
    expect(JSON.stringify(await stack.api.events(session))).not.toContain('session-token-of')
  })
})

test("Claude on Vertex is called with the metadata server's token, and priced", async () => {
  const { text, usage } = await run('on-vertex')
  const { url, sender, body, headers } = last()
  expect([text, sender]).toEqual(['Done ✓', 'googleCredential0'])
  expect(url).toBe(
    '/v1/projects/my-project/locations/europe-west1/publishers/anthropic/models/claude-haiku-4-5@20251001:streamRawPredict',
  )
  expect(body).toMatchObject({ anthropic_version: 'vertex-2023-10-16', stream: true })
  expect(JSON.stringify(headers)).not.toContain('meant-for-anthropic')
  expect(usage.cost).toBeCloseTo((2 * (1000 + 10_000 * 0.1 + 2000 * 1.25 + 100 * 5)) / 1e6, 9)
})

describe('Azure OpenAI', () => {
  test('takes an Entra token, and treats a deployment as the model that it stands for', async () => {
    const { text, usage } = await run('on-azure', play(['echo', { text: 'hi' }]))
    expect([text, last().sender, last().body.model]).toEqual([
      'hi',
      'azureCredential0',
      'prod-chat',
    ])
    expect(last().body.temperature).toBeUndefined()
    expect(usage.cost).toBeCloseTo((2 * (10 * 5 + 5 * 30)) / 1e6, 9)
  })

  test('sends no token to another server that shares its rules', async () => {
    expect((await run('on-proxied', 'hi')).text).toBe('You said: hi')
    expect(openai.requests.at(-1)?.headers.authorization).toBeUndefined()
  })
})
