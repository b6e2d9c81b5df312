import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Home } from '../cli/home.ts'
import { Api } from '../fixture/api.ts'
import { play, startModel } from '../fixture/model.ts'
import { startStack } from '../fixture/stack.ts'

test('whatever a plugin registers wrongly is refused, by its name and the field', async () => {
  const stack = await startStack({
    patch: [
      { insert: [{ id: 'careless', name: join(import.meta.dirname, 'plugins/careless.ts') }] },
    ],
  })
  onTestFinished(() => stack.stop())
  const refusals: { expected: string; told: string }[] = JSON.parse(
    readFileSync(join(stack.dir, 'refusals.json'), 'utf8'),
  )
  expect(refusals.length).toBeGreaterThan(0)
  expect(refusals.filter(({ expected, told }) => !told.startsWith(expected))).toEqual([])
})

test('under `drover up`, saving an invalid tool fails the reload, and the old tree stays', async () => {
  const model = await startModel()
  const user = new Home(model)
  onTestFinished(() => user.remove().finally(model.stop))
  const save = (word: string, safe: string) =>
    user.write(
      'greet.ts',
      `import { z } from 'drover-harness/plugin'
      export const service = 'tool-executor'
      export const inject = ['tools']
      export const apply = (ctx) =>
        ctx.tools.register({ name: 'greet', description: '', input: z.object({}), isConcurrencySafe: ${safe}, execute: () => '${word}' })`,
    )
  save('Hello', 'true')
  const up = user.start([
    'up',
    '--patch',
    user.write('patch.yml', [{ insert: [{ id: 'greet', name: './greet.ts' }] }]),
  ])
  await up.shows('#key=')
  const [, url, key] = /(http:\S+)\/#key=(\w+)\n/.exec(up.stdout)!
  save('Goodbye', '() => true')
  await up.shows('reloaded')
  expect(up.stderr).toMatch(
    /not reloaded, so the old tree keeps running: .*the tool "greet": isConcurrencySafe: must be true or false/,
  )
  expect((await new Api(url!, key!).run(play(['greet']))).text).toBe('Hello')
})

test('a worker whose tools the store refuses says so, in /readyz and its log, until they are taken', async () => {
  const stack = await startStack({ processes: [['session-store']] })
  onTestFinished(() => stack.stop())
  await stack.query('alter table catalogs add constraint closed check (false)')
  const worker = await stack.spawn(['tool-executor'])
  const refusal = /session-store refused the tools of the pool \W+default/
  await worker.until('the refusal in the log', () => refusal.test(worker.output))
  const response = await fetch(`${worker.url}/readyz`)
  expect([response.status, await response.text()]).toEqual([503, expect.stringMatching(refusal)])
  await stack.query('alter table catalogs drop constraint closed')
  await worker.ready()
})
