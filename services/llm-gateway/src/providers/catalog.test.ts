import { readFileSync } from 'node:fs'
import type { Usage } from '@drover/contracts/llm'
import { afterEach, expect, test, vi } from 'vitest'
import { priced } from '../usage.ts'
import { CATALOG } from './catalog.ts'
import { Config, providerOf } from './provider.ts'
import { priceOf, settingsOf } from './settings.ts'

function modelOf(route: string, config: object = {}) {
  const [name = '', ...model] = route.split('/')
  return settingsOf(providerOf(name, Config.parse(config), {}), model.join('/'))
}

const costOf = (route: string, usage: Partial<Usage>, config?: object) =>
  priced({ inputTokens: 0, outputTokens: 0, ...usage }, priceOf(modelOf(route, config))).cost

afterEach(() => void vi.useRealTimers())

test('the date that Drover gives is that of the installed catalog', () => {
  const manifest = new URL(
    '../../node_modules/@pydantic/genai-prices/package.json',
    import.meta.url,
  )
  expect(JSON.parse(readFileSync(manifest, 'utf8')).version).toBe(CATALOG.version)
})

test.each([
  ['anthropic/claude-opus-4-6', 1_000_000],
  ['anthropic/claude-fable-5-1', 1_000_000],
  ['anthropic/claude-haiku-5-5', 1_000_000],
  ['anthropic/claude-haiku-4-5', 200_000],
  ['anthropic/claude-sonnet-5-6', 1_000_000],
  ['bedrock/us.anthropic.claude-sonnet-4-6', 1_000_000],
  ['bedrock/apac.anthropic.claude-sonnet-4-20250514-v1:0', 200_000],
  ['vertex/claude-opus-4-5@20251101', 200_000],
  ['openai/gpt-5', 272_000],
  ['openai/gpt-5-chat-latest', 128_000],
  ['openai/gpt-5.5', 1_000_000],
  ['openai/gpt-6-astra', 1_050_000],
  ['openai/gpt-4', 8192],
  ['openai/claude-sonnet-5-5', 1_000_000],
  ['openrouter/anthropic/claude-sonnet-5.6', 1_000_000],
  ['openrouter/google/gemini-2.5-pro', 1_048_576],
  ['gemini/gemini-2.5-pro', 1_000_000],
  ['xai/grok-4.3', 1_000_000],
  ['deepseek/deepseek-flash', 1_000_000],
  ['ollama/deepseek-v4-pro', 4096],
  ['vllm/deepseek-v4-pro', undefined],
  ['azure/prod-chat', undefined],
])('the window of %s is %s', (route, window) => {
  expect(modelOf(route).contextWindow).toBe(window)
})

test.each([
  'bedrock/anthropic.claude-opus-4-7',
  'bedrock/us-gov.anthropic.claude-opus-4-7-v1:0',
  'bedrock/arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.anthropic.claude-opus-4-7',
  'vertex/claude-opus-4-7@default',
  'anthropic/anthropic/Claude-Opus-4.7',
])('%s has the rules of claude-opus-4-7, and a price', (route) => {
  const { efforts, sampling, maxTokens, contextWindow } = modelOf('anthropic/claude-opus-4-7')
  expect(modelOf(route)).toMatchObject({ efforts, sampling, maxTokens, contextWindow })
  expect(costOf(route, { inputTokens: 1000 })).toBeGreaterThanOrEqual(0.005)
})

test('a name that stands for a model has nothing of the model that it looks like', () => {
  const config = { models: { 'gpt-5*': { standsFor: 'gpt-4o' }, 'gpt-5-a': { maxTokens: 9 } } }
  expect(modelOf('azure/gpt-5-a', config)).toEqual({
    ...modelOf('azure/gpt-4o'),
    standsFor: 'gpt-4o',
    maxTokens: 9,
  })
})

test("a long prompt puts the whole request in a higher tier, a row's or the catalog's", () => {
  const usage = { cachedInputTokens: 100_000, cacheWriteTokens: 100_000, outputTokens: 1000 }
  const cost = (inputTokens: number, config?: object) =>
    costOf('openai/gpt-6-astra', { ...usage, inputTokens }, config)
  expect(cost(272_000)).toBeCloseTo(0.072 * 10 + 0.1 * 1 + 0.1 * 12.5 + 0.001 * 50, 9)
  expect(cost(272_001)).toBeCloseTo(0.072_001 * 20 + 0.1 * 2 + 0.1 * 25 + 0.001 * 75, 9)
  const tiers = [900_000, 300_000].map((above) => ({ above, input: above / 1e5, output: 0 }))
  const config = { price: { input: 1, output: 0, tiers } }
  expect([300_000, 500_000, 1e6].map((tokens) => cost(tokens, config))).toEqual([0.3, 1.5, 9])
})

test('a price follows the time of day and the service tier', () => {
  const deepseek = modelOf('deepseek/deepseek-flash')
  const inputAt = (time: string) => {
    vi.setSystemTime(`2026-12-01T${time}Z`)
    return priceOf(deepseek)?.input
  }
  expect([inputAt('00:59:59'), inputAt('01:00:00')]).toEqual([0.15, 0.3])
  const flex = { body: { service_tier: 'flex' } }
  expect(costOf('openai/gpt-5', { inputTokens: 1e6 }, flex)).toBe(0.625)
})

test("a row at another seller's address has that seller's prices", () => {
  const config = { baseUrl: 'https://api.cerebras.ai/v1' }
  expect(costOf('fast/gpt-oss-120b', { inputTokens: 1e6 }, config)).toBe(0.35)
})

test("no price is guessed, and the provider's own cost comes first", () => {
  const tuned = 'openai/ft:gpt-4.1-mini-2025-04-14:acme::a1'
  for (const route of ['anthropic/claude-sonnet-9', 'vllm/gpt-4o', tuned])
    expect(costOf(route, { inputTokens: 1 }), route).toBeUndefined()
  const own = { baseUrl: 'http://gpu.internal/v1' }
  expect(costOf('lab/gpt-oss-120b', { inputTokens: 1 }, own)).toBeUndefined()
  expect(costOf('openrouter/openai/gpt-5.5', { inputTokens: 1e6, cost: 0 })).toBe(0)
})
