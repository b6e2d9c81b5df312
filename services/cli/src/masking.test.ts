import { expect, it } from 'vitest'
import { masked } from './masking.ts'

it.each([
  { apiKey: 'hunter2' },
  { db: { PASSWORD: 'hunter2' } },
  { headers: { 'x-anything': 'hunter2' } },
  { env: { ANYTHING: 'hunter2' } },
  { url: 'postgres://me:hunter2@db/x' },
  { url: 'postgres://me:p@hunter2@db/x' },
  { url: 'nats://hunter2@bus' },
  { url: 'https://host/mcp?x=1&access_token=hunter2' },
  { url: 'https://host/mcp?sig=hunter2' },
  { args: ['--token', 'hunter2'] },
  { args: ['--api-key=hunter2'] },
  { note: 'the key is hunter2-from-env' },
])('masks the secret in %j', (config) => {
  expect(JSON.stringify(masked(config, { SOME_API_KEY: 'hunter2-from-env' }))).not.toContain(
    'hunter2',
  )
})

it('leaves variables, counts, paths and plain text readable', () => {
  const config = {
    apiKey: '${KEY}',
    headers: { authorization: 'Bearer ${TOKEN}' },
    url: 'postgres://me:${PASSWORD}@db/x?key=${KEY}',
    maxTokens: 100,
    keyFile: '/run/key',
    prompt: 'Keep the task-specific keys safe.',
  }
  expect(masked(config, { KEY: 'hunter2-from-env' })).toEqual(config)
})
