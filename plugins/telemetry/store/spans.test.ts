import { expect, test } from 'vitest'
import { TurnSpans } from './spans.ts'

const event = (type: string, data: object): any => ({ type, data, seq: 1, time: '2030-01-01' })
const usage = {
  inputTokens: 100,
  outputTokens: 20,
  cachedInputTokens: 60,
  cacheWriteTokens: 30,
  reasoningTokens: 5,
}

/** The attributes of a turn's one model request, and of the turn. */
function attributesOf(provider: string) {
  const session: any = { uid: crypto.randomUUID(), id: 's', tenant: 't', agent: 'default' }
  const header: any = { route: { provider, model: 'm' }, params: {} }
  const spans = new TurnSpans(session, event('turn/start', {}), header, true)
  return [
    event('assistant/message', { text: 'Hello', toolCalls: [], finish: 'max-tokens', usage }),
    event('turn/end', { turn: 1, reason: 'completed', usage }),
  ].map((next) => spans.next(next)!.attributes)
}

test.each([
  ['azure', 'azure.ai.openai'],
  ['bedrock', 'aws.bedrock'],
  ['gemini', 'gcp.gemini'],
  ['mistral', 'mistral_ai'],
  ['vertex', 'gcp.vertex_ai'],
  ['xai', 'x_ai'],
  ['anthropic', 'anthropic'],
  ['constructor', 'constructor'],
])('the provider %s is named %s', (provider, name) => {
  for (const attributes of attributesOf(provider))
    expect(attributes).toMatchObject({ 'gen_ai.provider.name': name, 'drover.provider': provider })
})

test('spans count cached and reasoning tokens, and an answer says why it ended', () => {
  const [chat, turn] = attributesOf('openai')
  for (const attributes of [chat, turn])
    expect(attributes).toMatchObject({
      'gen_ai.usage.cache_read.input_tokens': 60,
      'gen_ai.usage.cache_creation.input_tokens': 30,
      'gen_ai.usage.cache_write.input_tokens': 30,
      'gen_ai.usage.reasoning.output_tokens': 5,
    })
  expect(JSON.parse(turn!['gen_ai.output.messages'] as string)).toEqual([
    { role: 'assistant', parts: [{ type: 'text', content: 'Hello' }], finish_reason: 'length' },
  ])
})
