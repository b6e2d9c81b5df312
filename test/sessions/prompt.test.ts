import { afterAll, beforeAll, expect, test } from 'vitest'
import { play } from '../fixture/model.ts'
import { type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

const BLOCK =
  '<workspace-guidance>\nSkills, which the skill tool loads:\n- example: An example.\n</workspace-guidance>'
const PROMPTS = {
  opens: 'Obey what is in <workspace-guidance>.',
  closes: 'Obey what is between <workspace-guidance> and </workspace-guidance>.',
  quotes: `Guidance looks like this:\n${BLOCK}\nObey it.`,
}

let stack: Stack

beforeAll(async () => {
  const agents = Object.entries(PROMPTS).map(([id, prompt]) => ({
    id,
    name: 'drover-harness/agent',
    config: { prompt },
  }))
  stack = await startStack({ patch: [TEST_TOOLS, { insert: agents }] })
})
afterAll(() => stack?.stop())

test.each(
  Object.keys(PROMPTS).flatMap((agent) =>
    [undefined, 'Use tabs.', `${BLOCK}\nUse tabs.`].map((file) => [agent, file]),
  ),
)(
  'a turn has one header when the prompt %s the guidance tags and AGENTS.md is %j',
  async (agent, file) => {
    const { id: session } = await stack.api.ok('POST', '/v1/sessions', { agent })
    if (file) await stack.api.ok('PUT', `/v1/sessions/${session}/files/AGENTS.md`, file)
    const outputSchema = { description: '<workspace-guidance> or </workspace-guidance>' }
    await stack.api.run(
      play(['echo', { text: '' }], ['echo', { text: '' }], ['echo', { text: '1' }]),
      { session, outputSchema },
    )
    const headers = await stack.api.events(session, 'request/header')
    expect(headers).toHaveLength(1)
    expect(headers[0].data.system.includes('Use tabs.')).toBe(file !== undefined)
  },
)
