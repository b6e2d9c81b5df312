import { writeFileSync } from 'node:fs'
import { z } from 'drover-harness/plugin'

export const service = 'api'
export const inject = ['tools', 'llm', 'systemPrompt', 'sessions', 'console']

const tool = { name: 'careless', description: 'Careless', input: z.object({}), execute() {} }
const cycle: any = { type: 'object' }
cycle.items = cycle

/** Makes each mistake, and writes what it was told to refusals.json. */
export function apply(ctx: any): void {
  const register = (fields: object) => () => ctx.tools.register({ ...tool, ...fields })
  const wrong = [
    'isConcurrencySafe',
    'idempotent',
    'optIn',
    'hasPublicFacts',
    'render',
    'present',
    'facts',
    'inputSchema',
  ]
  const mistakes: [string, () => unknown][] = [
    ...wrong.map((field): [string, () => unknown] => [
      `the tool "careless": ${field}: `,
      register({ [field]: 'yes' }),
    ]),
    ['the tool "careless": input: must describe an object', register({ input: z.string() })],
    [
      'the tool "careless": input: cannot be written as JSON Schema',
      register({ input: { safeParse() {} } }),
    ],
    [
      'the tool "careless": inputSchema: cannot be written as JSON Schema',
      register({ inputSchema: { maximum: 1n } }),
    ],
    ['the tool "careless": inputSchema: must not nest', register({ inputSchema: cycle })],
    ['a guard: must be a function', () => ctx.tools.guard({ deny: 'bash' })],
    [
      'a post-execute listener: options.liveProgress: ',
      () => ctx.tools.postExecute(() => {}, { liveProgress: 'no' }),
    ],
    [
      'a listener on tools/pre-execute: must be a function',
      () => ctx.on('tools/pre-execute', { kind: 'deny' }),
    ],
    [
      'the provider "mine": stream: must be a function',
      () => ctx.llm.register({ provider: 'mine' }),
    ],
    [
      'the provider "mine": contextWindow: ',
      () => ctx.llm.register({ provider: 'mine', stream() {}, contextWindow: 8000 }),
    ],
    ['the provider "a/b": provider: ', () => ctx.llm.register({ provider: 'a/b', stream() {} })],
    [
      'the prompt section "style": text: ',
      () => ctx.systemPrompt.section({ name: 'style', content: 'Be brief.' }),
    ],
    [
      'the prompt section "style": order: ',
      () => ctx.systemPrompt.section({ name: 'style', text: '', order: 'last' }),
    ],
    ['the prompt variable "my name": name: ', () => ctx.systemPrompt.variable('my name', 'Ann')],
    ['the prompt variable "age": value: ', () => ctx.systemPrompt.variable('age', 7)],
    [
      'the event type "cart/added": schema: ',
      () => ctx.sessions.define('cart/added', { item: z.string() }),
    ],
    [
      'the projection "cart": initial: ',
      () => ctx.sessions.addProjection({ name: 'cart', initial: [], apply() {} }),
    ],
    [
      'the consumer "audit": from: ',
      () => ctx.sessions.consume({ name: 'audit', from: 'latest', handle() {} }),
    ],
    [
      'the consumer "audit": types: ',
      () => ctx.sessions.consume({ name: 'audit', types: 'turn/end', handle() {} }),
    ],
    [
      'a renderer: needs `tool` or `event`',
      () => ctx.console.renderer({ module: import.meta.filename }),
    ],
  ]
  const refusals = mistakes.map(([expected, make]) => {
    try {
      ;(make() as () => void)()
      return { expected, told: 'nothing' }
    } catch (error) {
      return { expected, told: (error as Error).message }
    }
  })
  writeFileSync('refusals.json', JSON.stringify(refusals))
}
