import type { ServerResponse } from 'node:http'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import type { Api } from '../fixture/api.ts'
import { type Model, obey, type Script, startModel } from '../fixture/model.ts'
import { type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

let stack: Stack
let api: Api
/** Stands for every provider. */
let model: Model

const frames = (...events: object[]) =>
  events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')
const sse = (response: ServerResponse) =>
  response.writeHead(200, { 'content-type': 'text/event-stream' })
const refusal = (message: string) => ({ status: 400, error: { message } })
const echo = { name: 'echo', arguments: { text: 'a' } }
const last = () => model.requests.at(-1)!
const failures = async (session: string) =>
  (await api.events(session, 'assistant/attempt')).map(({ data }) => data.error.code)

/** One script for each request, and `obey` for the rest. */
function inTurn(...scripts: (Script | object | string)[]) {
  model.script = (request) => {
    const script = scripts.shift() ?? obey
    return typeof script === 'function' ? script(request) : script
  }
}

const START = { type: 'message_start', message: { usage: { input_tokens: 3 } } }
const opens = (content_block: object) => ({ type: 'content_block_start', index: 0, content_block })
const stops = (stop_reason: string) => [
  { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 9 } },
  { type: 'message_stop' },
]
const claudeSends =
  (block: object, reason = 'end_turn'): Script =>
  ({ response }) =>
    void sse(response).end(frames(START, opens(block), ...stops(reason)))
const says = (text: string) => ({ type: 'text', text })
const uses = (name: string) => ({ type: 'tool_use', id: 't', name, input: { text: 'a' } })

beforeAll(async () => {
  model = await startModel()
  const providers = {
    gpt: { protocol: 'responses' },
    claude: { protocol: 'messages' },
    router: { preset: 'openrouter' },
  }
  const agents = {
    gpt: { model: 'gpt/gpt-6-astra', fallbacks: ['claude/claude-sonnet-5-6', 'router/any'] },
    claude: { model: 'claude/claude-sonnet-5-6' },
    routed: { model: 'router/anthropic/claude-sonnet-5.6' },
  }
  const rows = [
    ...Object.entries(providers).map(([id, config]) => ({
      id,
      name: 'drover-harness/provider',
      config: { baseUrl: model.url, ...config },
    })),
    ...Object.entries(agents).map(([id, config]) => ({
      id: `${id}-agent`,
      name: 'drover-harness/agent',
      config,
    })),
  ]
  stack = await startStack({
    patch: [TEST_TOOLS, { id: 'model-retry', config: { firstDelayMs: 1 } }, { insert: rows }],
  })
  api = stack.api
})
afterAll(async () => {
  await stack?.stop()
  model?.stop()
})

const run = (agent: string, content: unknown = 'hi', session?: string) =>
  api.run(content, session ? { session } : { agent: `${agent}-agent` })

describe('Responses', () => {
  const reasoningSent = () =>
    last().body.input.flatMap(({ encrypted_content: sealed }) => (sealed ? atob(sealed) : []))

  test('runs a turn with tools and reasoning, and a session changes protocol between steps', async () => {
    const down = refusal('Not today')
    inTurn(
      { reasoning: 'One', text: 'So', calls: [echo, echo] },
      ...[down, claudeSends(uses('echo'), 'tool_use')],
      ...[down, down, { reasoning: 'Other', calls: [echo] }],
      { reasoning: 'Two', text: 'Done' },
    )
    const { session, text, usage } = await run('gpt')
    expect([text, usage.outputTokens]).toEqual(['Done', 24])
    const others = model.requests.filter(({ body }) => body.messages)
    expect(others.map(({ response }) => response.req.url)).toEqual([
      '/v1/messages',
      '/v1/messages',
      '/v1/chat/completions',
    ])
    expect(JSON.stringify(others.map(({ body }) => body))).not.toContain(btoa('One'))
    expect([last().response.req.url, last().body.store, last().results]).toEqual([
      '/v1/responses',
      false,
      ['a', 'a', 'a', 'a'],
    ])

    // The gateway has forgotten a session after its first turn, so this comes from the log.
    await run('gpt', 'more', session)
    expect(reasoningSent()).toEqual(['One', 'Two'])
    expect(last().body.input.slice(1, 4)).toMatchObject([
      { type: 'reasoning', summary: [{ text: 'One' }] },
      { role: 'assistant', content: [{ text: 'So' }] },
      { type: 'function_call', name: 'echo' },
    ])
  })

  test('goes on without what the account cannot have, and without stale reasoning only', async () => {
    inTurn(
      refusal('Your organization must be verified to generate reasoning summaries.'),
      { reasoning: 'Stale', calls: [echo] },
      refusal('The encrypted content for item rs_1 could not be verified.'),
      { reasoning: 'Fresh', calls: [echo] },
      'Done',
    )
    const { session, text } = await run('gpt')
    expect([text, await failures(session), reasoningSent(), last().body.reasoning]).toEqual([
      'Done',
      [],
      ['Fresh'],
      undefined,
    ])
  })
})

describe('Claude', () => {
  test('is asked for eager input, unless its server refuses that', async () => {
    inTurn(
      refusal('tools.0.custom.eager_input_streaming: Extra inputs are not permitted'),
      claudeSends(says('Done')),
    )
    expect((await run('claude')).text).toBe('Done')
    expect(model.requests.at(-2).body.tools[0].eager_input_streaming).toBe(true)
    expect(last().body.tools[0]).not.toHaveProperty('eager_input_streaming')
  })

  test('gets a paused reply back as it is, and finishes it', async () => {
    inTurn(claudeSends(says('Half'), 'pause_turn'), claudeSends(says(' and half')))
    expect(await run('claude')).toMatchObject({
      text: 'Half and half',
      reason: 'completed',
      usage: { outputTokens: 18 },
    })
    expect(last().body.messages.slice(1)).toEqual([{ role: 'assistant', content: [says('Half')] }])
  })

  test('runs no call of a reply that failed its schema', async () => {
    inTurn(claudeSends(uses('effect'), 'schema_enforcement_failed'), claudeSends(says('Done')))
    const { session, text } = await run('claude')
    expect([text, await failures(session), stack.effects()]).toEqual([
      'Done',
      ['PROVIDER_ERROR'],
      [],
    ])
  })

  test('is cached behind a router, and costs what the router charges', async () => {
    const usage = { prompt_tokens: 9, completion_tokens: 1, cost: 0.125 }
    const choices = [{ delta: { content: 'Done' }, finish_reason: 'stop' }]
    inTurn(({ response }) => void sse(response).end(frames({ choices, usage })))
    expect((await run('routed')).usage.cost).toBe(0.125)
    expect(last().body.messages.at(-1).content).toEqual([
      { ...says('hi'), cache_control: { type: 'ephemeral' } },
    ])
  })
})

describe('images', () => {
  const image = (data: string) => ({ type: 'image', mediaType: 'image/png', data })
  const shown = (body: object) =>
    [...JSON.stringify(body).matchAll(/base64,([^"]+)/g)].map(([, data]) => data!)

  test('past the number that a provider takes give way to the latest, in later turns too', async () => {
    model.script = ({ body }) =>
      shown(body).length > 2
        ? refusal('At most 2 image(s) may be provided in one prompt.')
        : shown(body).join()
    const { session, text } = await run('gpt', ['AAAA', 'BBBB', 'CCCC'].map(image))
    expect(text).toBe('BBBB,CCCC')
    expect((await run('gpt', [image('DDDD')], session)).text).toBe('CCCC,DDDD')
  })

  test('that are too wide are scaled', async () => {
    model.script = ({ body }) => `${Buffer.from(shown(body)[0]!, 'base64').readUInt32BE(16)} wide`
    const wide =
      'iVBORw0KGgoAAAANSUhEUgAAIygAAAABAQAAAACbWDjoAAAAEklEQVR42mNgGAWjYBSMAloCAARmAAEGu8VbAAAAAElFTkSuQmCC'
    expect((await run('gpt', [image(wide)])).text).toBe('2000 wide')
  })
})
