/**
 * Writes the requests for each model family into a TypeScript file, and has the compiler check them
 * against the types in OpenAI's and Anthropic's SDKs. An unknown field is an error too.
 */
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Message, ModelParams } from '@drover/contracts/llm'
import { expect, onTestFinished, test } from 'vitest'
import { anthropic } from './anthropic/protocol.ts'
import { chatCompletions } from './chat-completions/protocol.ts'
import { PRESETS } from './presets.ts'
import { responses } from './responses/protocol.ts'
import { type Preset, type ProtocolName, type Settings, settingsOf } from './settings.ts'
import { Toolset } from './tools.ts'
import { Transcript } from './transcript.ts'

const PROTOCOLS = { messages: anthropic, responses, 'chat-completions': chatCompletions }

const GPT =
  'gpt-4o gpt-4.1 o3 gpt-5 gpt-5-pro gpt-5.1-codex gpt-5.3-chat-latest gpt-5.5 gpt-5.6-sol gpt-6-sol gpt-6.3-astra'
const CLAUDE = 'haiku-4-5 sonnet-4-6 opus-4-8 opus-5 sonnet-5-6 fable-5-2'.replace(
  /\S+/g,
  'claude-$&',
)

/** Besides these, each preset is checked with its default model and with an unknown one. */
const FAMILIES: Record<string, string> = {
  openai: GPT,
  azure: GPT,
  anthropic: CLAUDE,
  openrouter: 'anthropic/claude-sonnet-5.6 openai/gpt-6-astra mistralai/mistral-large',
  groq: 'qwen/qwen3-32b',
  gemini: 'gemini-2.5-flash',
  vllm: 'gemma-3',
}

/** The fields that a provider documents on top of OpenAI's. They are removed before the check. */
const EXTENSIONS: Record<string, string[]> = {
  deepseek: ['thinking', 'reasoning_content'],
  gemini: ['extra_content'],
  openrouter: ['reasoning', 'reasoning_details', 'cache_control'],
  groq: ['reasoning_format'],
  qwen: ['enable_thinking', 'reasoning_content'],
  vllm: ['reasoning'],
  ollama: ['reasoning'],
  llamacpp: ['chat_template_kwargs', 'reasoning_content'],
}

const KEPT: Record<ProtocolName, unknown> = {
  messages: [
    { type: 'thinking', length: 2, signature: 's' },
    { type: 'redacted_thinking', data: 'x' },
    { type: 'text', length: 2 },
    { type: 'tool_use' },
  ],
  responses: {
    items: [
      { type: 'reasoning', id: 'rs', encrypted: 'x', summary: [[0, 2]], content: [[0, 2]] },
      { type: 'message', id: 'msg', phase: 'commentary', start: 0 },
      { type: 'function_call', id: 'fc' },
    ],
  },
  'chat-completions': {
    ids: ['a'],
    details: [{ type: 'reasoning.encrypted', id: 'a', data: 'x' }],
  },
}

/** Has a reply of the provider's own, and one that it made in each other protocol. */
function history(provider: string): Message[] {
  const look = [
    { type: 'text', text: 'Look' },
    { type: 'image', mediaType: 'image/png', data: 'AAAA' },
  ] as const
  return [
    { role: 'user', content: [...look] },
    ...Object.entries(KEPT).flatMap(([callId, kept], index): Message[] => [
      {
        role: 'assistant',
        text: 'So',
        reasoning: 'Hm',
        toolCalls: [{ callId, name: 'ls', arguments: '{"path":"."}' }],
        extras: { [provider]: kept },
      },
      { role: 'tool', callId, name: 'ls', content: index ? 'a' : [...look], isError: index === 1 },
    ]),
    { role: 'assistant', text: 'Done', toolCalls: [] },
  ]
}

async function encode(
  provider: string,
  model: string,
  settings: Settings,
  params: ModelParams,
  messages: Message[],
) {
  const inputSchema = { type: 'object', properties: { path: { type: 'string' } } }
  const request = {
    route: { provider, model, contextWindow: 1 },
    params,
    system: 'Be brief.',
    tools: [{ name: 'ls', description: 'Lists', inputSchema }],
    messages,
  }
  const tools = new Toolset(request.tools, settings.omitKeywords)
  const encoder = PROTOCOLS[settings.protocol].encoder(request, settings, tools)
  const body = await new Transcript(request, settings, tools, encoder).extend(
    request,
    async (image) => [image],
  )
  return JSON.parse(`${body}`, (key, value) =>
    EXTENSIONS[provider]?.includes(key) ? undefined : value,
  )
}

function typeOf({ protocol, headers, body }: Settings, model: string): string {
  if (protocol !== 'messages') return protocol === 'responses' ? 'Responses' : 'Chat'
  const latest = headers?.['anthropic-beta'] || body?.anthropic_beta ? 'BetaMessages' : 'Messages'
  // The SDK has dropped the sampling parameters, which only older models take.
  const type = /-4-[56]|unknown/.test(model) ? `${latest} & Sampling` : latest
  // A cloud takes the model in the URL, and the version in the body.
  return body?.anthropic_version ? `OnCloud<${type}>` : type
}

async function* requests(): AsyncGenerator<[name: string, type: string, body: object]> {
  for (const [provider, preset] of Object.entries<Preset>(PRESETS)) {
    const family = FAMILIES[provider] ?? (preset.protocol === 'messages' ? CLAUDE : '')
    for (const model of new Set([...family.split(' '), preset.defaultModel, 'unknown'])) {
      if (!model) continue
      const protocols =
        provider === 'openai' ? (['responses', 'chat-completions'] as const) : [undefined]
      for (const protocol of protocols) {
        const settings = settingsOf(
          { ...preset, rules: [...preset.rules, [/^/, { protocol }]] },
          model,
        )
        const [name, type] = [`${provider}/${model}`, typeOf(settings, model)]
        yield [name, type, await encode(provider, model, settings, { topP: 1 }, history(provider))]
        for (const reasoningEffort of ModelParams.shape.reasoningEffort.unwrap().options) {
          const params = { reasoningEffort, maxTokens: 9000, temperature: 1, stop: ['END'] }
          const body = await encode(provider, model, settings, params, [
            { role: 'user', content: 'Hi' },
          ])
          yield [`${name} at ${reasoningEffort}`, type, body]
        }
      }
    }
  }
}

const PREAMBLE = `
import type { MessageCreateParamsStreaming as Messages } from '@anthropic-ai/sdk/resources/messages'
import type { MessageCreateParamsStreaming as BetaMessages } from '@anthropic-ai/sdk/resources/beta/messages'
import type { ChatCompletionCreateParamsStreaming as Chat } from 'openai/resources/chat/completions'
import type { ResponseCreateParamsStreaming as Responses } from 'openai/resources/responses/responses'
type Sampling = { temperature?: number; top_p?: number }
type OnCloud<T> = Omit<T, 'model' | 'stream'> & { stream?: true; anthropic_version: string; anthropic_beta?: string[] }
`

/** Compiles one request on each line, and returns the errors by the names of their requests. */
function compile(cases: [name: string, type: string, body: object][]): Record<string, string> {
  const dir = mkdtempSync(join(tmpdir(), 'drover-requests-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  symlinkSync(join(import.meta.dirname, '../../node_modules'), join(dir, 'node_modules'))
  const lines = cases.map(
    ([, type, body], index) => `const r${index}: ${type} = ${JSON.stringify(body)}`,
  )
  writeFileSync(join(dir, 'requests.ts'), lines.join('\n') + PREAMBLE)
  const tsc = join(import.meta.dirname, '../../../../node_modules/.bin/tsc')
  const options = '--noEmit --strict --skipLibCheck --module nodenext --pretty false'.split(' ')
  const { stdout } = spawnSync(tsc, [...options, 'requests.ts'], { cwd: dir, encoding: 'utf8' })
  const errors = [...stdout.matchAll(/^(?:requests\.ts\((\d+))?.*error TS.*/gm)]
  return Object.fromEntries(
    errors.map(([error, line]) => [cases[Number(line) - 1]?.[0] ?? error, error]),
  )
}

test("every request has the makers' own type, and a spoilt one does not", async () => {
  const cases = await Array.fromAsync(requests())
  const spoilt = ['Chat', 'Responses', 'Messages'].map((type): (typeof cases)[number] => {
    const json = JSON.stringify(cases.find((other) => other[1] === type)?.[2])
    return [`spoilt ${type}`, type, JSON.parse(json.replace('"role":"user"', '$&,"unknown":1'))]
  })
  expect(compile([...cases, ...spoilt])).toEqual(
    Object.fromEntries(spoilt.map(([name]) => [name, expect.stringContaining('unknown')])),
  )
}, 120_000)
