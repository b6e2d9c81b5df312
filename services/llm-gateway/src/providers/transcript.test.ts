import type { Message, ModelRequest } from '@drover/contracts/llm'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { anthropic } from './anthropic/protocol.ts'
import { chatCompletions } from './chat-completions/protocol.ts'
import { locate } from './locate.ts'
import { PRESETS, type PresetName } from './presets.ts'
import { responses } from './responses/protocol.ts'
import { settingsOf } from './settings.ts'
import { Toolset } from './tools.ts'
import { Transcript } from './transcript.ts'

function open(route: string, more: Partial<ModelRequest> = {}) {
  const [provider, model] = route.split('/') as [PresetName, string]
  const header = {
    route: { provider, model, contextWindow: 1 },
    params: {},
    system: 'Be brief.',
    tools: [],
    messages: [],
    ...more,
  }
  const preset = locate(PRESETS[provider], {}, provider === 'openai' ? 'http://box/v1' : undefined)
  const [settings, tools] = [settingsOf(preset, model), new Toolset(header.tools)]
  const protocols = { messages: anthropic, responses, 'chat-completions': chatCompletions }
  const encoder = protocols[settings.protocol].encoder(header, settings, tools)
  const transcript = new Transcript(header, settings, tools, encoder)
  return async (messages: Message[]) =>
    `${await transcript.extend({ ...header, messages }, async (image) => [image])}`
}

const hello: Message[] = [{ role: 'user', content: 'Hello' }]
const body = async (route: string, messages = hello, more = {}) =>
  JSON.parse(await open(route, more)(messages))
const step = (reply = {}, call = {}): Message[] => [
  ...hello,
  {
    role: 'assistant',
    text: '',
    toolCalls: [{ callId: 'c1', name: 'ls', arguments: '{}', ...call }],
    ...reply,
  },
  { role: 'tool', callId: 'c1', name: 'ls', content: 'a', isError: false },
]

const text = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 8 }),
  fc.constantFrom('', ' ', '\ud800', '\\ud800', '\0'),
)
const content = fc.oneof(
  text,
  fc.array(
    fc.oneof(
      text.map((text) => ({ type: 'text', text })),
      fc.constant({ type: 'image', mediaType: 'image/png', data: 'AAAA' }),
    ),
  ),
)
const call = fc.record({
  name: text,
  args: fc.oneof(text, fc.json(), fc.constant('{"a":"\\ud800"}')),
  content,
})
const block = fc.oneof(
  fc.record({ content }),
  fc.record({
    reasoning: fc.option(text, { nil: undefined }),
    calls: fc.array(call, { maxLength: 3 }),
  }),
)

/** Whole steps and user messages, in any order that a log can hold. */
function messagesOf(block: any, at: number): Message[] {
  if (!block.calls) return [{ role: 'user', content: block.content }]
  const calls = block.calls.map((call: any, index: number) => ({
    ...call,
    callId: `c${at}_${index}`,
  }))
  const toolCalls = calls.map(({ callId, name, args }: any) => ({ callId, name, arguments: args }))
  return [
    { role: 'assistant', text: calls.length ? '' : 'Done', reasoning: block.reasoning, toolCalls },
    ...calls.map(({ callId, name, content }: any) => ({
      role: 'tool',
      callId,
      name,
      content,
      isError: false,
    })),
  ]
}

function parseStrictly(json: string) {
  return JSON.parse(json, (key, value) => {
    if (!key.isWellFormed() || (typeof value === 'string' && !value.isWellFormed()))
      throw new Error('half a surrogate pair')
    return value
  })
}

function checkChat(provider: string, { messages }: any) {
  const ids = new Set<string>()
  let unanswered: string[] = []
  for (const [
    index,
    { role, content, tool_calls = [], tool_call_id, ...rest },
  ] of messages.entries()) {
    expect(role === 'system').toBe(index === 0)
    if (role === 'tool') expect(tool_call_id).toBe(unanswered.shift())
    else expect(unanswered).toEqual([])
    if (role !== 'user' && tool_calls.length === 0) expect(content).toMatch(/\S/)
    if (role === 'user') expect(content.length).toBeGreaterThan(0)
    if (provider === 'mistral' && role === 'user')
      expect(['system', 'assistant']).toContain(messages[index - 1].role)
    if (provider === 'deepseek' && role === 'assistant')
      expect(rest).toEqual({ reasoning_content: expect.any(String) })
    if (['openai', 'mistral', 'groq', 'gemini'].includes(provider)) expect(rest).toEqual({})
    if (provider === 'gemini' && tool_calls.length)
      expect(tool_calls[0].extra_content.google.thought_signature).toBeTruthy()
    for (const { id, function: called } of tool_calls) {
      expect(id).toMatch(provider === 'mistral' ? /^[A-Za-z0-9]{9}$/ : /^[\w-]{1,40}$/)
      expect(ids.size).toBeLessThan(ids.add(id).size)
      expect(called.name).toMatch(/^[\w-]{1,64}$/)
      expect(parseStrictly(called.arguments).constructor).toBe(Object)
    }
    if (role === 'assistant') unanswered = tool_calls.map(({ id }: any) => id)
  }
  expect([unanswered, messages.at(-1).role === 'assistant']).toEqual([[], false])
}

function checkAnthropic({ messages }: any) {
  expect(messages.length % 2).toBe(1)
  for (const [index, { role, content }] of messages.entries()) {
    expect(role).toBe(index % 2 ? 'assistant' : 'user')
    expect(content.length).toBeGreaterThan(0)
    if (typeof content === 'string' || content.length === 0) continue
    for (const block of content) if (block.type === 'text') expect(block.text).toMatch(/\S/)
    const ids = content.filter(({ type }: any) => type === 'tool_use').map(({ id }: any) => id)
    if (ids.length)
      expect(
        messages[index + 1].content.slice(0, ids.length).map((block: any) => block.tool_use_id),
      ).toEqual(ids)
  }
}

function checkResponses({ input }: any) {
  const unanswered: string[] = []
  for (const { type, content, output, call_id, name, arguments: json } of input) {
    if (type === 'function_call') {
      unanswered.push(call_id)
      expect([name, parseStrictly(json).constructor]).toEqual([
        expect.stringMatching(/^[\w-]{1,64}$/),
        Object,
      ])
    } else {
      expect(unanswered.shift()).toBe(call_id)
      expect((content ?? output).length).toBeGreaterThan(0)
    }
  }
  expect([unanswered, input.at(-1).role === 'assistant']).toEqual([[], false])
}

test.each(Object.keys(PRESETS))(
  'any history keeps the rules of %s, and comes out the same step by step as at once',
  (provider) =>
    fc.assert(
      fc.asyncProperty(fc.array(block, { maxLength: 6 }), async (blocks) => {
        const route = provider === 'azure' ? 'azure/gpt-6-astra' : `${provider}/m`
        const stepwise = open(route)
        const messages = [...hello]
        for (const added of blocks.map(messagesOf)) {
          await stepwise([...messages])
          messages.push(...added)
        }
        const json = await open(route)(messages)
        expect(await stepwise(messages)).toBe(json)
        if (/anthropic|bedrock|vertex/.test(provider)) checkAnthropic(parseStrictly(json))
        else if (provider === 'azure') checkResponses(parseStrictly(json))
        else checkChat(provider, parseStrictly(json))
      }),
      { seed: 5, numRuns: 30 },
    ),
)

test('a step reads none of the messages that were encoded before it', async () => {
  const { proxy, revoke } = Proxy.revocable(hello[0]!, {})
  const extend = open('openai/m')
  const before = await extend([proxy])
  revoke()
  expect((await extend([proxy, ...step().slice(1)])).startsWith(before.slice(0, -2))).toBe(true)
})

const tools = [{ name: 'ls', description: '', inputSchema: {} }]
const usage = { stream_options: { include_usage: true } }

test.each([
  ['openai/local', {}, usage],
  ['openai/local', { maxTokens: 9, temperature: 0 }, { ...usage, max_tokens: 9, temperature: 0 }],
  [
    'openai/gpt-5',
    { maxTokens: 9, temperature: 0, reasoningEffort: 'max' },
    { ...usage, max_completion_tokens: 9, reasoning_effort: 'high' },
  ],
  ['openai/gpt-5.6-sol', {}, { ...usage, reasoning_effort: 'none' }],
  ['mistral/mistral-large', { maxTokens: 9 }, { max_tokens: 9 }],
  [
    'deepseek/deepseek-flash',
    { reasoningEffort: 'none' },
    { ...usage, thinking: { type: 'disabled' } },
  ],
  ['openrouter/m', { reasoningEffort: 'low' }, { ...usage, reasoning: { effort: 'low' } }],
  ['qwen/qwen-plus', { reasoningEffort: 'low' }, { ...usage, enable_thinking: true }],
])('%s with %j is sent exactly its own parameters', async (route, params, expected) => {
  const {
    model,
    stream,
    messages,
    tools: offered,
    ...rest
  } = await body(route, hello, { params, tools })
  expect([model, stream, messages.length, offered.length, rest]).toEqual([
    route.split('/')[1],
    true,
    2,
    1,
    expected,
  ])
})

test('Claude thinks in the way that its generation takes', async () => {
  const params = { reasoningEffort: 'high', temperature: 0.5, maxTokens: 4000 }
  const [old, recent] = await Promise.all(
    ['haiku-4-5-20251001', 'opus-5-5'].map((model) =>
      body(`anthropic/claude-${model}`, hello, { params }),
    ),
  )
  expect(old.thinking).toEqual({ type: 'enabled', budget_tokens: 3000 })
  expect(recent).toMatchObject({
    thinking: { type: 'adaptive' },
    output_config: { effort: 'high' },
  })
  expect([old.temperature, recent.temperature]).toEqual([undefined, undefined])
})

test('a signature goes back only to the provider that made it', async () => {
  const signed = step({}, { extras: { gemini: { google: { thought_signature: 's' } } } })
  expect((await body('gemini/m', signed)).messages[2].tool_calls[0].extra_content).toEqual({
    google: { thought_signature: 's' },
  })
  expect((await body('openai/m', signed)).messages[2].tool_calls[0]).not.toHaveProperty(
    'extra_content',
  )
})

test("OpenRouter's signatures name their calls by the ids that those are sent back with", async () => {
  const extras = {
    openrouter: {
      ids: ['theirs'],
      details: [{ type: 'reasoning.encrypted', id: 'theirs', data: 's' }],
    },
  }
  const { messages } = await body('openrouter/m', step({ extras }))
  expect(messages[2].reasoning_details).toEqual([
    { type: 'reasoning.encrypted', id: 'c1', data: 's' },
  ])
})

test('a base URL works as people paste it', () => {
  const at = (name: PresetName, url: string) => locate(PRESETS[name], {}, url)
  expect(at('openai', 'http://box:1/v1/chat/completions/')).toMatchObject({
    baseUrl: 'http://box:1/v1',
    keyless: true,
  })
  expect(at('azure', 'https://mine.openai.azure.com/').baseUrl).toBe(
    'https://mine.openai.azure.com/openai/v1',
  )
  expect(settingsOf(at('openai', 'https://api.deepseek.com/v1'), 'm').reasoningReplay).toBe(
    'reasoning_content',
  )
  expect(() => locate(PRESETS.openai, { OPENAI_BASE_URL: 'localhost:8000' })).toThrow(
    /OPENAI_BASE_URL.*http:\/\//,
  )
})

test('Claude behind a router has cache marks on the system prompt and on the newest message', async () => {
  const extend = open('openrouter/claude-sonnet-5.6')
  const cached = (text: string) => [{ type: 'text', text, cache_control: { type: 'ephemeral' } }]
  const contents = async (messages: Message[]) =>
    JSON.parse(await extend(messages)).messages.map(({ content }: any) => content)
  expect(await contents(hello)).toEqual([cached('Be brief.'), cached('Hello')])
  expect(await contents(step())).toEqual([
    cached('Be brief.'),
    [{ type: 'text', text: 'Hello' }],
    '',
    cached('a'),
  ])
})

test('a transcript is encoded anew only when a new image displaces one that is in it', async () => {
  const image = { type: 'image', mediaType: 'image/png', data: 'AAAA' } as const
  const look = (): Message => ({ role: 'user', content: [image] })
  const messages = [look(), look(), ...hello, look()]
  const header = {
    route: { provider: 'p', model: 'm', contextWindow: 1 },
    params: {},
    system: '',
    tools: [],
  }
  const upTo = (end: number) => ({ ...header, messages: messages.slice(0, end) })
  const [settings, tools] = [{ ...settingsOf(PRESETS.openai, 'm'), maxImages: 2 }, new Toolset([])]
  const transcript = new Transcript(
    upTo(0),
    settings,
    tools,
    responses.encoder(header, settings, tools),
  )
  await transcript.extend(upTo(1), async () => [image])
  expect([2, 3, 4].map((end) => transcript.hasRoomFor(upTo(end)))).toEqual([true, true, false])
})
