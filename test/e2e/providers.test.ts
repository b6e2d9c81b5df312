import { once } from 'node:events'
import { renameSync, writeFileSync } from 'node:fs'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { SERVICES } from '@drover/contracts/ids'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import type { Api } from '../fixture/api.ts'
import { type Model, obey, play, type Script, startModel } from '../fixture/model.ts'
import { freePort, until } from '../fixture/processes.ts'
import { type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

const OWN_PROVIDER = `
import { type Context, ModelError } from 'drover-harness/plugin'
export const service = 'llm-gateway'
export const inject = ['llm', 'credentials']
export function apply(ctx: Context): void {
  ctx.llm.register({
    provider: 'parrot',
    price: () => ({ input: 1e6, output: 0 }),
    async *stream({ request, session }) {
      if (request.route.model === 'broken') throw new ModelError({ code: 'QUOTA', message: 'no seeds left', retryable: false })
      yield { type: 'text', text: 'the word is ' + (await ctx.credentials.get('WORD', session.tenant)) }
      yield { type: 'finish', reason: 'stop' }
    },
  })
  ctx.on('llm/stream', async function* (call, next) {
    for await (const chunk of next()) yield call.agent.name === 'loud' && chunk.type === 'text' ? { ...chunk, text: chunk.text.toUpperCase() } : chunk
  })
}`

const GIVE_UP = `
export const service = 'agent-loop'
export function apply(ctx) {
  ctx.on('agent/request-error', ({ error }, next) => (error.message.includes('hopeless') ? { kind: 'fail' } : next()))
}`

let stack: Stack
let api: Api
/** Stands for every provider. */
let model: Model
const proxied: string[] = []
const proxy = createServer((request, response) => {
  proxied.push(request.url!)
  sse(response).end(frames(delta({ content: 'by proxy' }), '[DONE]'))
})

proxy.on('connect', (request, socket) => {
  proxied.push(`CONNECT ${request.url}`)
  socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n')
})

const sse = (response: ServerResponse) =>
  response.writeHead(200, { 'content-type': 'text/event-stream' })
const frames = (...events: unknown[]) =>
  events
    .map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\r\n\r\n`)
    .join('')
const delta = (delta: object, finish_reason?: string) => ({ choices: [{ delta, finish_reason }] })
const sends =
  (...events: unknown[]): Script =>
  ({ response }) =>
    void sse(response).end(frames(...events))

/** One script for each request, and `obey` for the rest. */
function inTurn(...scripts: (Script | object | string)[]) {
  model.script = (request) => {
    const script = scripts.shift() ?? obey
    return typeof script === 'function' ? script(request) : script
  }
}
const failures = async (session: string) =>
  (await api.events(session, 'assistant/attempt')).map(({ data }) => data.error)
const last = () => model.requests.at(-1)!

beforeAll(async () => {
  model = await startModel()
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  const provider = (id: string, config: object) => ({
    id,
    name: 'drover-harness/provider',
    config: { baseUrl: model.url, ...config },
  })
  const agents = {
    thinker: { model: 'deepseek/deepseek-v4-pro' },
    claude: { model: 'anthropic/claude-sonnet-5-5' },
    hedged: { fallbacks: ['groq/absent', 'anthropic/claude-sonnet-5-5'] },
    paying: { model: 'priced/big' },
    hurried: { model: 'slow/first' },
    restless: { model: 'slow/silence' },
    bounded: { model: 'slow/total' },
    keyless: { model: 'groq/any' },
    stranded: { model: 'down/any' },
    remote: { model: 'far/any' },
    tunnelled: { model: 'secure/any' },
    loud: { model: 'parrot/any' },
    hungry: { model: 'parrot/broken' },
  }
  const rows = [
    provider('priced', {
      models: { 'b*': { contextWindow: 50_000, price: { input: 2, cachedInput: 1, output: 10 } } },
    }),
    provider('slow', {
      models: {
        first: { firstTokenSeconds: 0.3 },
        silence: { silenceSeconds: 0.3 },
        total: { totalSeconds: 0.3 },
      },
    }),
    provider('down', { baseUrl: `http://127.0.0.1:${await freePort()}` }),
    provider('far', { baseUrl: `http://localhost:${await freePort()}/v1` }),
    provider('secure', { baseUrl: `https://localhost:${await freePort()}/v1` }),
    { id: 'own', name: './own.ts' },
    { id: 'give-up', name: './give-up.mjs' },
    ...Object.entries(agents).map(([id, config]) => ({ id, name: 'drover-harness/agent', config })),
  ]
  stack = await startStack({
    files: {
      'own.ts': OWN_PROVIDER,
      'give-up.mjs': GIVE_UP,
      'secrets/OPENAI_API_KEY': 'first-provider-key\n',
    },
    patch: [
      TEST_TOOLS,
      { id: 'model-retry', config: { attempts: 2, firstDelayMs: 1 } },
      { insert: rows },
    ],
    env: {
      DROVER_SECRETS: 'secrets',
      WORD: 'shared',
      WORD__default: 'ours',
      HTTP_PROXY: `127.0.0.1:${(proxy.address() as AddressInfo).port}`,
      HTTPS_PROXY: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
      NO_PROXY: '127.0.0.1',
      OPENAI_ORG_ID: 'our-account',
      OPENAI_BASE_URL: model.url,
      DEEPSEEK_BASE_URL: model.url,
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: 'anthropic-key',
    },
  })
  api = stack.api
})
afterEach(() => {
  model.script = obey
})
afterAll(async () => {
  await stack?.stop()
  model?.stop()
  proxy.close()
})

describe('a stream', () => {
  test('may arrive a byte at a time, and its usage is estimated if it has none', async () => {
    inTurn(async ({ response }) => {
      sse(response)
      const bytes = Buffer.from(
        `\ufeff: hello\n\n${frames(delta({ content: 'né 🐑' }))}data: [DONE]`,
      )
      for (const byte of bytes) await new Promise((sent) => response.write(Buffer.of(byte), sent))
      response.end()
    })
    const { text, usage } = await api.run('hi')
    expect([text, usage.estimated, usage.inputTokens > 0, usage.cost]).toEqual([
      'né 🐑',
      true,
      true,
      undefined,
    ])
  })

  test('is over at its last event though the response stays open, and its connection is used again if that ends', async () => {
    inTurn(
      ({ response }) => void sse(response).write(frames(delta({ content: 'whole' }), '[DONE]')),
    )
    expect(await api.run('hi')).toMatchObject({ reason: 'completed', text: 'whole' })
    const ports = new Set()
    model.script = (request) =>
      ports.add(request.response.socket!.remotePort) ? obey(request) : undefined
    await api.run(play(...Array.from({ length: 12 }, (): any => ['echo', { text: 'a' }])))
    expect(ports.size).toBeLessThan(6)
  })

  test('that is cut runs no tool, and is asked for again', async () => {
    const call = { index: 0, id: 'a', function: { name: 'effect', arguments: '{"text":"cut"}' } }
    inTurn(sends(delta({ content: 'void', tool_calls: [call] })))
    const { session, text } = await api.run('hi')
    expect([text, await failures(session), stack.effects()]).toMatchObject([
      'You said: hi',
      [{ code: 'TRUNCATED' }],
      [],
    ])
  })

  test('that breaks after its finish reason has lost nothing', async () => {
    inTurn(
      ({ response }) =>
        void sse(response).write(frames(delta({ content: 'whole' }, 'stop')), () =>
          response.destroy(),
        ),
    )
    expect((await api.run('hi')).text).toBe('whole')
  })

  test('may be one JSON reply instead, but not a web page', async () => {
    inTurn(
      ({ response }) =>
        void response.end(
          JSON.stringify({ choices: [{ message: { content: 'at once' }, finish_reason: 'stop' }] }),
        ),
      ({ response }) => void response.end('<html>Welcome</html>'),
    )
    expect((await api.run('hi')).text).toBe('at once')
    expect((await api.run('hi')).error.message).toContain('Is the base URL right?')
  })

  test.each([
    ['hurried', '', ': ping\n\n', 'firstTokenSeconds'],
    ['restless', frames(delta({ content: 'a' })), 'event: ping\ndata: {}\n\n', 'silenceSeconds'],
    ['bounded', '', frames(delta({ content: 'a' })), 'totalSeconds'],
  ])('that keeps the agent %s waiting times out', async (agent, first, repeated, setting) => {
    model.script = ({ response }) => {
      sse(response).write(first)
      const timer = setInterval(() => response.write(repeated), 30)
      response.on('close', () => clearInterval(timer))
      return undefined
    }
    expect((await api.run('hi', { agent })).error).toEqual({
      code: 'TIMEOUT',
      message: expect.stringContaining(setting),
    })
  })
})

describe('a failure', () => {
  test('inside a stream is retried, after the wait that a rate limit asks for', async () => {
    inTurn(
      sends(delta({ content: 'void' }), { choices: [], error: { code: 502, message: 'upstream' } }),
    )
    const first = await api.run('hi')
    expect([first.text, await failures(first.session)]).toMatchObject([
      'You said: hi',
      [{ message: 'openai: 502 upstream' }],
    ])

    const before = Date.now()
    inTurn({ status: 429, headers: { 'retry-after-ms': '300' } })
    const { session, reason } = await api.run('hi')
    const [{ data }] = await api.events(session, 'assistant/attempt')
    expect([reason, data.error.code]).toEqual(['completed', 'RATE_LIMITED'])
    expect(data.retryAt).toBeGreaterThanOrEqual(before + 300)
    expect(Date.now()).toBeGreaterThanOrEqual(data.retryAt)
  })

  test.each([
    [{ status: 429, error: { message: 'Pay up', code: 'insufficient_quota' } }, 'QUOTA', 'Pay up'],
    [{ status: 429, headers: { 'retry-after': '14400' } }, 'RATE_LIMITED', 'try again after'],
    [
      { status: 401, error: { message: 'Wrong key first-provider-key' } },
      'AUTHENTICATION',
      'Wrong key [key] (check OPENAI_API_KEY)',
    ],
    [{ status: 500, error: { message: 'hopeless' } }, 'PROVIDER_ERROR', 'hopeless'],
  ])('such as %j ends the turn at once, and the session goes on', async (reply, code, words) => {
    inTurn(reply)
    const { session, error } = await api.run('hi')
    expect(error).toEqual({ code, message: expect.stringContaining(words) })
    expect(await failures(session)).toHaveLength(1)
    expect((await api.run('again', { session })).reason).toBe('completed')
  })

  test('names the key that is missing, or the server that is not there', async () => {
    expect((await api.run('hi', { agent: 'keyless' })).error).toEqual({
      code: 'NO_PROVIDER',
      message: expect.stringContaining('GROQ_API_KEY'),
    })
    expect((await api.run('hi', { agent: 'stranded' })).error).toEqual({
      code: 'NETWORK',
      message: expect.stringContaining('ECONNREFUSED'),
    })
  })
})

describe('a request', () => {
  const image = { type: 'image', mediaType: 'image/png', data: 'aW1hZ2U=' }
  const look = [{ type: 'text', text: 'Look' }, image]

  test('carries reasoning back to DeepSeek, and to nobody else', async () => {
    for (const [agent, replayed] of [
      ['thinker', 'Hm'],
      ['default', undefined],
    ]) {
      inTurn({ reasoning: 'Hm', calls: [{ name: 'echo', arguments: { text: 'a' } }] })
      await api.run('hi', { agent })
      expect(last().body.messages.at(-2).reasoning_content).toBe(replayed)
    }
  })

  test('holds the bytes of an image, or a note for a model that takes none', async () => {
    await api.run(look)
    expect(last().body.messages.at(-1).content[1].image_url.url).toBe(
      'data:image/png;base64,aW1hZ2U=',
    )
    await api.run(look, { agent: 'thinker' })
    expect(last().body.messages.at(-1).content).toMatch(/^Look\n\[An image is left out/)
  })

  test.each([
    [400, 'Invalid image'],
    [413, 'Request Entity Too Large'],
  ])('is sent again without images that the provider refuses with %d', async (status, message) => {
    model.script = (request) =>
      JSON.stringify(request.body).includes('image_url')
        ? { status, error: { message } }
        : obey(request)
    expect((await api.run(look)).text).toContain('An image is left out')
  })

  test("goes to a row's server with that row's window and price, and without OpenAI's key or account", async () => {
    const usage = {
      prompt_tokens: 1000,
      completion_tokens: 100,
      prompt_tokens_details: { cached_tokens: 600 },
    }
    inTurn(sends(delta({ content: 'paid' }, 'stop'), { usage }))
    const outcome = await api.run('hi', { agent: 'paying' })
    expect(outcome.usage).toEqual({
      inputTokens: 1000,
      outputTokens: 100,
      cachedInputTokens: 600,
      cost: 0.0024,
    })
    expect((await api.event(outcome.session, 'request/header')).data.route.contextWindow).toBe(
      50_000,
    )
    expect(JSON.stringify(last().headers)).not.toMatch(/authorization|our-account/)
  })

  test('goes through the proxy, unless NO_PROXY names its host', async () => {
    expect((await api.run('hi', { agent: 'remote' })).text).toBe('by proxy')
    expect(proxied).toEqual([
      expect.stringMatching(/^http:\/\/localhost:\d+\/v1\/chat\/completions$/),
    ])
    expect((await api.run('hi', { agent: 'tunnelled' })).error).toEqual({
      code: 'NETWORK',
      message: expect.stringContaining('407'),
    })
    expect(proxied.at(-1)).toMatch(/^CONNECT localhost:\d+$/)
  })
})

describe('Anthropic', () => {
  const block = (index: number, content_block: object, ...deltas: object[]) => [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ]
  const message = (...blocks: object[][]) =>
    sends(
      {
        type: 'message_start',
        message: {
          usage: { input_tokens: 3, cache_read_input_tokens: 20, cache_creation_input_tokens: 7 },
        },
      },
      ...blocks.flat(),
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 9 } },
      { type: 'message_stop' },
    )
  const says = (index: number, text: string) =>
    block(index, { type: 'text', text: '' }, { type: 'text_delta', text })
  const thinks = (index: number, thinking: string) =>
    block(
      index,
      { type: 'thinking', thinking: '' },
      { type: 'thinking_delta', thinking },
      { type: 'signature_delta', signature: `s${index}` },
    )
  const calls = (index: number) =>
    block(
      index,
      { type: 'tool_use', id: 't', name: 'echo', input: {} },
      ...['{"text":', '"a"}'].map((partial_json) => ({ type: 'input_json_delta', partial_json })),
    )

  test('gets its blocks back in order, with their signatures, and a request that it can cache', async () => {
    const hidden = { type: 'redacted_thinking', data: 'x' }
    inTurn(
      message(thinks(0, 'One'), says(1, 'So'), block(2, hidden), thinks(3, 'Two'), calls(4)),
      message(says(0, 'Done')),
    )
    const outcome = await api.run('hi', { agent: 'claude' })
    expect(outcome).toMatchObject({
      text: 'Done',
      usage: { inputTokens: 60, outputTokens: 18, cachedInputTokens: 40, cacheWriteTokens: 14 },
    })
    const { body, headers, response } = last()
    expect([response.req.url, headers['x-api-key'], headers['anthropic-version']]).toEqual([
      '/v1/messages',
      'anthropic-key',
      '2023-06-01',
    ])
    expect(body.cache_control).toEqual({ type: 'ephemeral' })
    expect(body.messages[1].content).toEqual([
      { type: 'thinking', thinking: 'One', signature: 's0' },
      { type: 'text', text: 'So' },
      hidden,
      { type: 'thinking', thinking: 'Two', signature: 's3' },
      {
        type: 'tool_use',
        id: body.messages[2].content[0].tool_use_id,
        name: 'echo',
        input: { text: 'a' },
      },
    ])
  })

  test('is asked again without the thinking whose signature it refuses', async () => {
    inTurn(
      message(thinks(0, 'One'), calls(1)),
      { status: 400, error: { message: 'Invalid `signature` in `thinking` block' } },
      message(says(0, 'Done')),
    )
    expect((await api.run('hi', { agent: 'claude' })).text).toBe('Done')
    expect(last().body.messages[1].content).toMatchObject([{ type: 'tool_use' }])
  })

  test("takes a step as the last fallback, and the next step is the first route's again", async () => {
    inTurn({ status: 503 }, { status: 503 }, message(thinks(0, 'One'), calls(1)), 'Back')
    const { session, text } = await api.run('hi', { agent: 'hedged' })
    expect(text).toBe('Back')
    expect((await failures(session)).map(({ code }) => code)).toEqual([
      'PROVIDER_ERROR',
      'PROVIDER_ERROR',
      'NO_PROVIDER',
    ])
    const routes = (await api.events(session, 'request/header')).map(
      ({ data }) => data.route.provider,
    )
    expect(routes).toEqual(['openai', 'groq', 'anthropic', 'openai'])
    expect(Object.keys(last().body.messages.at(-2))).toEqual(['role', 'content', 'tool_calls'])
  })
})

describe('a lone plugin file', () => {
  test("adds a provider that reads its tenant's secret, and wraps every model call", async () => {
    const { text, usage } = await api.run('hi', { agent: 'loud' })
    expect([text, usage.cost]).toEqual(['THE WORD IS OURS', usage.inputTokens])
    expect((await api.run('hi', { agent: 'hungry' })).error).toEqual({
      code: 'QUOTA',
      message: 'no seeds left',
    })
  })

  test('sees a rotated secret without a restart, and so does a provider', async () => {
    for (const [name, secret] of [
      ['WORD__default', 'new'],
      ['OPENAI_API_KEY', 'second-provider-key'],
    ]) {
      writeFileSync(join(stack.dir, 'staged'), secret!)
      renameSync(join(stack.dir, 'staged'), join(stack.dir, 'secrets', name!))
    }
    await until(
      'the new word',
      async () => (await api.run('hi', { agent: 'loud' })).text === 'THE WORD IS NEW',
    )
    await until(
      'the new key',
      async () =>
        (await api.run('hi')) && last().headers.authorization === 'Bearer second-provider-key',
    )
    expect(stack.replicas.map(({ output }) => output).join()).not.toContain('provider-key')
  })
})

test('the wait before a retry outlives the processes that began it', async () => {
  let askedAgainAt = 0
  inTurn({ status: 429, headers: { 'retry-after': '3' } }, () => {
    askedAgainAt = Date.now()
    return 'Back'
  })
  const { id, session } = await api.start('hi')
  const { data } = await api.event(session, 'assistant/attempt')
  await stack.replica('agent-loop').kill()
  await stack.start(SERVICES)
  expect((await stack.api.outcome(id)).reason).toBe('completed')
  expect(askedAgainAt).toBeGreaterThanOrEqual(data.retryAt)
})
