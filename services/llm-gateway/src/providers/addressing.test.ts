import { Anthropic } from '@anthropic-ai/sdk'
import { OpenAI } from 'openai'
import { afterEach, expect, test, vi } from 'vitest'
import { addressOf, anthropicAddressing, openaiAddressing } from './addressing.ts'

const ENV = {
  OPENAI_ORG_ID: 'org-1',
  OPENAI_PROJECT_ID: ' project-1 ',
  OPENAI_CUSTOM_HEADERS: 'X-Team: a:b\r\n\nno colon\n X-Site :c',
  ANTHROPIC_CUSTOM_HEADERS: 'X-Team: d',
}
const chat = openaiAddressing('/chat/completions')
afterEach(() => void vi.unstubAllEnvs())

/** Leaves out what only describes the client. */
function essentials(url: string, headers: Iterable<[string, string]>) {
  const kept = [...headers].filter(([name]) => !/^(user-agent$|x-stainless-)/.test(name))
  return { url, headers: Object.fromEntries(kept) }
}

test.each(['https://example.test/v1', 'https://example.test/v1/', 'https://example.test'])(
  "a request to %s is addressed as the makers' SDKs address it",
  async (baseUrl) => {
    for (const [name, value] of Object.entries(ENV)) vi.stubEnv(name, value)
    const cases = [
      ['openai', chat, new OpenAI({ baseURL: baseUrl, apiKey: 'key' }), '/chat/completions', {}],
      [
        'anthropic',
        anthropicAddressing('2023-06-01'),
        new Anthropic({ baseURL: 'https://example.test', apiKey: 'key' }),
        '/v1/messages',
        { 'x-api-key': 'key', 'anthropic-version': '2023-06-01' },
      ],
    ] as const
    for (const [name, addressing, sdk, path, headers] of cases) {
      const ours = addressOf(addressing, { name, baseUrl, key: 'key' }, ENV)
      const { url, req } = await sdk.buildRequest({ method: 'post', path, body: {}, headers })
      expect(essentials(ours.url, Object.entries(ours.headers))).toEqual(
        essentials(url, req.headers),
      )
    }
  },
)

test("another provider gets its own query and headers, and nothing of the maker's account", () => {
  const provider = { name: 'local', baseUrl: 'http://host/v1?v=2', headers: { Accept: '*/*' } }
  expect(addressOf(chat, provider, ENV)).toEqual({
    url: 'http://host/v1/chat/completions?v=2',
    headers: { accept: '*/*', 'content-type': 'application/json', 'user-agent': 'drover' },
  })
})
