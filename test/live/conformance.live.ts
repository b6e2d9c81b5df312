/** One suite for every real model. It asserts on the protocol, and asks little of the model. */
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { type Process, until } from '../fixture/processes.ts'
import { startServers } from '../fixture/servers.ts'
import { APART, type Stack, startStack } from '../fixture/stack.ts'
import { hostedTargets, LOCAL_TARGETS, startLlamaServer, type Target } from './targets.ts'

const TARGETS = [...LOCAL_TARGETS, ...hostedTargets()]
const GREETING = 'Say hello.'
const STORY = 'Tell me a long story about a lighthouse.'

/** A target's providers and agents. */
function rowsOf({ id, model, provider, isLocal }: Target): object[] {
  const agent = (name: string, allow: string[], maxTokens: number, route = id) => ({
    id: `${id}-${name}`,
    name: 'drover-harness/agent',
    config: {
      model: `${route}/${model}`,
      params: { maxTokens },
      tools: { allow, deny: ['read_whole'] },
      maxSteps: 6,
    },
  })
  // Hosted models reason before they reply.
  const room = isLocal ? 120 : 4000
  // Filling a hosted model's real window would cost dollars.
  const narrow = isLocal ? provider : { ...provider, contextWindow: room + 3000 }
  return [
    { id, name: 'drover-harness/provider', config: provider },
    { id: `${id}-narrow`, name: 'drover-harness/provider', config: narrow },
    agent('plain', [], room),
    agent('tools', ['weather'], room),
    agent('brief', [], 16),
    agent('crowded', [], room, `${id}-narrow`),
  ]
}

let llama: Process
let stack: Stack

beforeAll(async () => {
  llama = await startLlamaServer()
  const servers = await startServers()
  const keys = Object.entries(process.env).filter(([name]) => !name.startsWith('DROVER_'))
  const plugin = { id: 'live', name: join(import.meta.dirname, 'plugin.ts') }
  stack = await startStack({
    servers,
    processes: APART,
    patch: [{ insert: [plugin, ...TARGETS.flatMap(rowsOf)] }],
    env: {
      OPENAI_API_KEY: undefined,
      OPENAI_BASE_URL: undefined,
      ...Object.fromEntries(keys),
      ...servers.env,
    },
  })
})
afterAll(() => Promise.all([stack?.stop(), llama?.kill()]))

const logged = async (session: string, type: string) =>
  (await stack.api.events(session, type)).map(({ data }) => data)

function held(session: string, step: number) {
  const gateway = stack.replica('llm-gateway')
  return gateway.until('a reply', () =>
    gateway.output.includes(`holding ${session} in step ${step}`),
  )
}

/** Each call of the session had valid arguments, and took effect exactly once. Returns them by reply. */
async function checkCalls(session: string): Promise<object[][]> {
  const replies = (await logged(session, 'assistant/message')).map(({ toolCalls }) => toolCalls)
  const ids = replies.flat().map(({ callId }) => callId)
  const effects = stack.effects().filter((line) => line.startsWith(`${session} `))
  expect(effects.sort()).toEqual(ids.map((id) => `${session} ${id}`).sort())
  expect(await logged(session, 'tool/result')).toMatchObject(ids.map(() => ({ content: 'cloudy' })))
  return replies.filter((calls) => calls.length > 0)
}

describe.each(TARGETS)('$id', ({ id, isLocal }) => {
  const run = (agent: string, content: string, more: object = {}) =>
    stack.api.run(content, { agent: `${id}-${agent}`, ...more })
  const completes = async (...args: Parameters<typeof run>) => {
    const outcome = await run(...args)
    expect(outcome).toEqual(
      expect.objectContaining({ reason: 'completed', text: expect.stringMatching(/\S/) }),
    )
    return outcome
  }

  test('streams the text that it logs', async () => {
    const { id: session } = await stack.api.ok('POST', '/v1/sessions', { agent: `${id}-plain` })
    const stream = await stack.api.follow(session)
    const { text } = await completes('plain', GREETING, { session })
    await until('the end of the turn', () => stream.items.some(({ type }) => type === 'turn/end'))
    stream.close()
    const deltas = stream.items.filter(({ type }) => type === 'agent/assistant-stream')
    expect(deltas).not.toEqual([])
    for (const { data } of deltas) expect(text.startsWith(data.text, data.offset.text)).toBe(true)
  })

  test('stops at the limit on tokens', async () => {
    const { reason, usage } = await run('brief', STORY)
    expect(reason).toBe('max-tokens')
    expect(usage.outputTokens).toBeLessThanOrEqual(16)
  })

  test('calls a tool over several steps, and reports the usage of each', async () => {
    const { session } = await completes('tools', 'Call weather for Paris.')
    await completes('tools', 'Call weather for Oslo.', { session })
    expect((await checkCalls(session)).length).toBeGreaterThanOrEqual(2)
    const usages = (await logged(session, 'assistant/message')).map(({ usage }) => usage)
    for (const usage of usages) {
      expect(usage.estimated).toBeUndefined()
      expect(usage.outputTokens).toBeGreaterThan(0)
    }
    // Cached tokens count as input, so the input grows with the history.
    expect(usages.at(-1).inputTokens).toBeGreaterThan(usages[0].inputTokens)
    if (isLocal)
      expect(usages.at(-1).cachedInputTokens).toBeGreaterThanOrEqual(usages[0].inputTokens)
  })

  test('makes parallel calls', async () => {
    const { session } = await completes('tools', 'Call weather for Paris and Oslo.')
    expect((await checkCalls(session))[0]).toHaveLength(2)
  })

  test('is cancelled in mid-stream, keeps its text so far, and goes on', async () => {
    const session = `held-cancel-${id}`
    const started = await stack.api.start(STORY, { agent: `${id}-plain`, session })
    await held(session, 1)
    await stack.api.ok('POST', `/v1/sessions/${session}/cancel`)
    expect((await stack.api.outcome(started.id)).reason).toBe('cancelled')
    const [partial] = await logged(session, 'assistant/message')
    expect(partial.text).not.toBe('')
    expect(partial.finish).toBeUndefined()
    expect((await run('plain', GREETING, { session })).reason).toMatch(/^(completed|max-tokens)$/)
  })

  test('compacts a history that does not fit, and goes on', async () => {
    const notes = (from: number) =>
      Array.from({ length: 40 }, (_, n) => `Box ${from + n} holds a red lamp.`).join(' ')
    const session = `crowded-${id}`
    for (
      let turn = 0;
      (await logged(session, 'compaction/applied').catch(() => [])).length === 0;
      turn++
    ) {
      expect(turn).toBeLessThan(16)
      const { reason, error } = await run('crowded', `${notes(turn * 100)}\n\n${GREETING}`, {
        session,
      })
      expect(error ?? reason).toMatch(/^(completed|max-tokens)$/)
    }
    expect((await logged(session, 'compaction/applied'))[0].trigger).toBe(
      isLocal ? 'overflow' : 'pressure',
    )
    expect(await logged(session, 'compaction/summarised')).not.toEqual([])
  })

  test('gives structured output', async () => {
    const outputSchema = {
      type: 'object',
      properties: { legs: { type: 'integer' } },
      required: ['legs'],
    }
    const { output } = await completes('plain', 'Repeat this JSON exactly: {"legs": 8}', {
      outputSchema,
    })
    expect(output).toMatchObject({ legs: expect.any(Number) })
  })

  test('finishes a turn with a tool, though the gateway is killed in each reply', async () => {
    const session = `held-kill-${id}`
    const started = await stack.api.start('Call weather for Paris.', {
      agent: `${id}-tools`,
      session,
    })
    for (const step of [1, 2]) {
      await held(session, step)
      await stack.replica('llm-gateway').kill()
      await stack.start(['llm-gateway'])
    }
    expect(await stack.api.outcome(started.id)).toMatchObject({ reason: 'completed' })
    expect(await checkCalls(session)).not.toEqual([])
    const failures = (await logged(session, 'assistant/attempt')).map(({ error }) => error.code)
    expect(failures).toEqual(['INTERRUPTED', 'INTERRUPTED'])
  })
})
