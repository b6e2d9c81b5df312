/** A small suite against the local model. It asserts on the report, and asks little of the model. */
import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { MAIN, startStack } from '../fixture/stack.ts'
import { LOCAL_TARGETS, startLlamaServer } from './targets.ts'

const CHECKS = `
checks:
  - matches: paris
  - maxSteps: 1
  - notCalled: bash
`

test('a new prompt is tried on a session that a real model recorded', async () => {
  const llama = await startLlamaServer()
  onTestFinished(async () => void (await llama.kill()))
  const agent = (id: string, prompt: string, maxTokens: number) => ({
    id,
    name: 'drover-harness/agent',
    config: { prompt, params: { maxTokens }, tools: { allow: [], deny: ['*'] } },
  })
  const provider = { id: 'lab', name: 'drover-harness/provider', config: LOCAL_TARGETS[0].provider }
  const agents = [agent('guide', 'Answer in one sentence.', 60), agent('curt', 'Be brief.', 2)]
  const stack = await startStack({
    patch: [{ insert: [provider, ...agents] }],
    files: { 'checks.yml': CHECKS },
    env: { DROVER_MODEL: 'lab/local' },
  })
  onTestFinished(() => stack.stop())
  await stack.api.run('What is the capital of France?', { agent: 'guide', session: 'quiz' })

  async function evaluate(...args: string[]) {
    const suite = ['--url', stack.replica('api').url, '--session', 'quiz', '--checks', 'checks.yml']
    const command = stack.node(MAIN, 'eval', ...suite, ...args)
    await once(command.child, 'close')
    console.log(command.output)
    return { code: await command.exited, output: command.output }
  }
  expect(await evaluate('--repeat', '2')).toMatchObject({
    code: 0,
    output: expect.stringMatching(/matches paris +1 of 1 passed +2 of 2 passed/),
  })
  expect(await evaluate('--agent', 'curt')).toMatchObject({
    code: 1,
    output: expect.stringContaining('the turn ended with "max-tokens"'),
  })
})
