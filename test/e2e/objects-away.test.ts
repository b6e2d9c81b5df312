import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { play } from '../fixture/model.ts'
import { startStack, TEST_TOOLS } from '../fixture/stack.ts'

test('a result that waits for the object store leaves its slot to other calls', async () => {
  const stack = await startStack({ patch: [TEST_TOOLS, { id: 'worker', config: { slots: 1 } }] })
  onTestFinished(() => stack.stop())
  const { api } = stack
  // No object of the tenant can be written while a file is in the place of its folder.
  const objects = join(stack.dir, 'workspaces/.objects')
  mkdirSync(objects, { recursive: true })
  writeFileSync(join(objects, 'default'), '')

  const held = await api.start(play(['write', { file_path: 'f', content: 'kept' }]))
  const worker = stack.replica('tool-executor')
  await worker.until('a failed upload', () => worker.output.includes('waiting for the object'))
  expect((await api.run(play(['echo', { text: 'served' }]))).text).toBe('served')
  expect(await api.events(held.session, 'tool/result')).toEqual([])

  rmSync(join(objects, 'default'))
  await api.outcome(held.id)
  expect(await (await api.fetch('GET', `/v1/sessions/${held.session}/files/f`)).text()).toBe('kept')
})
