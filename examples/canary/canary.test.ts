import { Drover } from 'drover-harness/client'
import { startDrover } from 'drover-harness/testing'
import { expect, onTestFinished, test, vi } from 'vitest'

test('a team with only its own key tries a version on some sessions and rolls back, and no turn fails', async () => {
  const drover = await startDrover()
  onTestFinished(() => drover.stop())
  const json = { name: 'support-team', tenant: 'acme', scopes: ['read', 'run', 'agents'] }
  const { key } = await drover.client.request<{ key: string }>('POST', '/v1/keys', { json })
  vi.stubEnv('DROVER_URL', drover.url)
  vi.stubEnv('DROVER_API_KEY', key)
  await import('./canary.ts')

  const team = new Drover({ url: drover.url, key })
  const { items } = await team.usage({ agent: 'support', groupBy: ['version'] })
  const asked = (words: string) =>
    drover.model.requests.filter(({ body }) => `${body.messages[0]?.content}`.includes(words))
      .length
  expect(items).toMatchObject([
    { version: 1, turns: asked('Be brief.'), failures: 0 },
    { version: 2, turns: asked('Explain each step'), failures: 0 },
  ])
  expect(asked('Be brief.')).toBeGreaterThan(asked('Explain each step'))
  expect((await team.agent('support').changes()).slice(-2)).toMatchObject([
    { weights: { 1: 90, 2: 10 }, principal: 'key:support-team' },
    { weights: { 1: 100 } },
  ])

  const before = asked('Be brief.')
  await Promise.all(Array.from({ length: 40 }, () => team.run({ agent: 'support', content: 'Hi' })))
  expect(asked('Be brief.')).toBe(before + 40)
})
