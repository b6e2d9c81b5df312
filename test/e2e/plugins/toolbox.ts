import { appendFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Context, defineTool, Parking, z } from 'drover-harness/plugin'

export const service = 'tool-executor'
export const inject = ['tools', 'parked']

export function apply(ctx: Context): void {
  const { tools, parked } = ctx
  const input = z.object({ text: z.string().default('') })
  const description = 'For tests'
  tools.register(
    defineTool({
      name: 'stock',
      description,
      input,
      output: z.object({ item: z.string(), left: z.int() }),
      pool: 'warehouse',
      execute: ({ text }) => ({ item: text, left: text === 'broken' ? 0.5 : 3 }),
      render: ({ item, left }) => `${left} of ${item}`,
      present: ({ item, left }) => ({
        kind: 'table',
        columns: ['item', 'left'],
        rows: [[item, `${left}`]],
      }),
    }),
  )
  tools.register(
    defineTool({
      name: 'slow',
      description,
      input,
      timeoutMs: 50,
      execute: (_, { signal }) => sleep(1e6, '', { signal }),
    }),
  )
  tools.register(
    defineTool({
      name: 'whoami',
      description,
      input,
      execute: (_, { tenant, principal, metadata, sandbox }) => ({
        tenant,
        principal,
        metadata,
        mode: sandbox.mode,
      }),
    }),
  )
  let tries = 0
  tools.register(
    defineTool({
      name: 'flaky',
      description,
      input,
      execute: () => (++tries % 2 === 1 ? Promise.reject(new Error('try again')) : `try ${tries}`),
    }),
  )
  tools.register(
    defineTool({
      name: 'leak',
      description,
      input,
      execute({ text }, { progress }) {
        progress('live hunter2')
        if (text === 'throw') throw new Error('cannot use hunter2')
        return text === 'quiet' || text === 'titled' ? 'changed one line' : `${text} hunter2`
      },
      present: (_, { text }) =>
        text === 'titled'
          ? { kind: 'text', title: 'hunter2' }
          : { kind: 'diff', path: '.env', patch: ' PASSWORD=hunter2' },
      facts: () => ({ password: 'hunter2' }),
    }),
  )
  tools.register(
    defineTool({
      name: 'order',
      description,
      input,
      output: z.object({ shipped: z.int() }),
      execute({ text }, { idempotencyKey }) {
        appendFileSync('effects.log', `order ${text}\n`)
        if (text !== 'quick') return new Parking('shipment', { text })
        void parked.answer(idempotencyKey, { output: { shipped: 1 } })
        return sleep(100, new Parking('shipment'))
      },
      render: ({ shipped }) => `shipped ${shipped}`,
    }),
  )
}
