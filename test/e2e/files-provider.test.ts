import { globSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { play } from '../fixture/model.ts'
import { startStack } from '../fixture/stack.ts'

/** Files in memory, and a "machine" that only says what it was asked to run. */
const ELSEWHERE = `
import { type Context, DroverError } from 'drover-harness/plugin'

export const service = ['tool-executor', 'api']
const files = new Map<string, Uint8Array>()

export function apply(ctx: Context): void {
  ctx.provide('fs', {
    stat: async (_, path) => ({ path, type: 'directory', size: 0 }),
    list: async () => [],
    remove: async () => {},
    async open({ key }, path) {
      const bytes = files.get(key + path)
      if (!bytes) throw new DroverError('FILE_NOT_FOUND', path)
      return { path, size: bytes.length, chunks: ReadableStream.from([bytes]), close: async () => {} }
    },
    async write({ key }, path, data) {
      const bytes = data instanceof Uint8Array ? data : Buffer.concat(await Array.fromAsync(data))
      files.set(key + path, bytes)
      return { path, type: 'file', size: bytes.length }
    },
  })
  ctx.provide('sandbox', {
    problem: async () => undefined,
    confine: async (command, { mode }) => ({ command: { ...command, argv: [mode, ...command.argv] }, release: async () => [] }),
  })
  ctx.provide('subprocess', {
    async run({ argv }, { onOutput }) {
      onOutput(Buffer.from(argv[1] === 'rg' ? './far\\0' : argv.join(' ')))
      return { code: 0 }
    },
  })
}`

test('other providers move files and commands elsewhere, with no change to a tool', async () => {
  const stack = await startStack({
    files: { 'elsewhere.ts': ELSEWHERE },
    patch: [
      ...['fs', 'sandbox', 'subprocess'].map((id) => ({ id, disabled: true })),
      { insert: [{ id: 'elsewhere', name: './elsewhere.ts' }] },
    ],
  })
  onTestFinished(() => stack.stop())
  const { session, text } = await stack.api.run(
    play(
      ['write', { file_path: 'f', content: 'one' }],
      ['edit', { file_path: 'f', old_string: 'one', new_string: 'two' }],
      ['read', { file_path: 'f' }],
      ['glob', { pattern: '*' }],
      ['bash', { command: 'make' }],
    ),
  )
  expect(text.split('\n').slice(2)).toEqual(['1\ttwo', 'far', 'workspace-write bash -c -- make'])
  expect(await (await stack.api.fetch('GET', `/v1/sessions/${session}/files/f`)).text()).toBe('two')
  expect(globSync(join(stack.dir, 'workspaces/**/f'))).toEqual([])
  expect((await stack.api.send('POST', `/v1/sessions/${session}/fork`)).body.detail).toContain(
    'no snapshots',
  )
})
