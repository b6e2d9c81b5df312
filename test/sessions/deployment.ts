import { fileURLToPath } from 'node:url'
import { afterAll, afterEach, beforeAll, expect } from 'vitest'
import type { Api } from '../fixture/api.ts'
import { obey } from '../fixture/model.ts'
import { type Stack, type StackOptions, startStack, TEST_TOOLS } from '../fixture/stack.ts'
import { isSummary, type StrictReply, strictly, strictProvider } from './strict-provider.ts'

const hooks = (config) => [{ name: fileURLToPath(import.meta.resolve('./hooks.ts')), config }]
const AGENTS = {
  narrow: {},
  small: { model: 'strict/8000' },
  reader: {
    model: 'strict/8000',
    tools: { allow: ['fill'] },
    plugins: [{ name: fileURLToPath(import.meta.resolve('./fill.ts')) }],
  },
  roomy: { model: 'strict/128000' },
  crowded: { model: 'strict/8000', prompt: 'Rules. '.repeat(6000) },
  tokens: { budget: { tokens: 40 } },
  money: { model: 'strict/8000', budget: { cost: 0.00005 } },
  unpriced: { budget: { cost: 5 } },
  hasty: { budget: { seconds: 0.2 } },
  nagged: { maxSteps: 2, plugins: hooks({ nag: true }) },
  deaf: { plugins: hooks({}) },
  serial: { plugins: hooks({ serial: true }) },
  stamped: { plugins: hooks({ stamp: true }) },
  counted: { model: 'strict/8000' },
}

export let stack: Stack
export let api: Api
export let refusals: string[] = []

/** One stack for the calling file's tests. */
export function useStack(processes?: StackOptions['processes']) {
  beforeAll(async () => {
    const agents = Object.entries(AGENTS).map(([id, config]) => ({
      id,
      name: 'drover-harness/agent',
      config: { maxSteps: 1000, tools: { allow: ['echo'] }, ...config },
    }))
    stack = await startStack({
      processes,
      patch: [
        TEST_TOOLS,
        { insert: [strictProvider(8000, 128_000), ...agents] },
        { id: 'model-retry', config: { firstDelayMs: 1 } },
      ],
    })
    api = stack.api
  })
  afterEach(() => {
    stack.model.script = obey
    refusals = []
  })
  afterAll(() => stack?.stop())
}

export const echo = (text: string) => ({ name: 'echo', arguments: { text } })
export const lastBody = () => stack.model.requests.at(-1)!.body
export const data = async (session: string, type: string) =>
  (await api.events(session, type)).map((event) => event.data)

/** Gives these replies in turn, and then "Done.". */
export function script(
  replies: StrictReply[],
  { window = 8000, summary = { text: 'SUMMARY' } as StrictReply } = {},
) {
  stack.model.script = strictly(window, refusals, ({ body }) =>
    isSummary(body) ? summary : (replies.shift() ?? { text: 'Done.' }),
  )
}

export async function chat(agent: string, turns: number, bytes: number) {
  const { id: session } = await api.ok('POST', '/v1/sessions', { agent })
  for (let turn = 1; turn <= turns; turn++)
    expect((await api.run(`message ${turn} ${'x'.repeat(bytes)}`, { session })).reason).toBe(
      'completed',
    )
  return session
}
