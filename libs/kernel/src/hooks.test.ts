import { Context } from '@deepseek-ai/cordis'
import { pino } from 'pino'
import { expect, test } from 'vitest'
import { Hooks, type Next, when } from './hooks.ts'

declare module '@deepseek-ai/cordis' {
  interface Events {
    'test/wrap'(value: number, next: Next<number, string>): string | Promise<string>
    'test/observe'(value: number): void
  }
}

function setUp() {
  const ctx = new Context()
  return { ctx, hooks: new Hooks(ctx, pino({ enabled: false })) }
}

test('a waterfall skips a listener whose condition fails for the payload that reaches it', () => {
  const { ctx, hooks } = setUp()
  ctx.on('test/wrap', (value, next) => next(value + 1))
  ctx.on(
    'test/wrap',
    when(
      (value) => value % 2 === 0,
      (_, next) => `even ${next()}`,
    ),
  )
  expect(hooks.waterfall('test/wrap', undefined, 1, String)).toBe('even 2')
  expect(hooks.waterfall('test/wrap', undefined, 2, String)).toBe('3')
})

test('has, serial, notify and a direct call respect a condition', async () => {
  const { ctx, hooks } = setUp()
  const seen: number[] = []
  ctx.on(
    'test/observe',
    when(
      (value) => value > 1,
      (value) => void seen.push(value),
    ),
  )
  for (const value of [1, 2]) {
    expect(hooks.has('test/observe', undefined, value)).toBe(value === 2)
    await hooks.serial('test/observe', undefined, value)
    hooks.notify('test/observe', undefined, value)
    for (const listener of hooks.listeners('test/observe')) listener(value)
  }
  expect(seen).toEqual([2, 2, 2])
})
