import { execFile } from 'node:child_process'
import { mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, beforeAll, expect, it } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { play, startModel } from '../fixture/model.ts'
import { Home } from './home.ts'

const ROOT = join(import.meta.dirname, '../..')
const run = promisify(execFile)
const model = await startModel()
const user = new Home(model)
const modules = join(user.dir, 'node_modules')
const program = [join(modules, 'drover-harness', manifest.bin.drover)]

const PLUGIN = `
import { type Context, defineTool, ToolError, z } from 'drover-harness/plugin'

declare module 'drover-harness/plugin' {
  interface SessionEventMap {
    'tally/counted': { count: number }
  }
}

export const service = 'tool-executor'
export const inject = ['tools', 'sessions']

export function apply(ctx: Context): void {
  ctx.sessions.define('tally/counted', z.object({ count: z.number() }))
  ctx.on('tools/result', ({ call }) => ctx.log.debug(call.name))
  ctx.tools.register(defineTool({
    name: 'tally',
    description: 'Counts',
    input: z.object({ count: z.number() }),
    async execute({ count }, { session }) {
      await ctx.sessions.append(session, 'tally/counted', { count })
      // @ts-expect-error The event's data is typed.
      if (count < 0) await ctx.sessions.append(session, 'tally/counted', { count: 'none' })
      throw new ToolError('TALLIED', 'Counted.')
    },
  }))
}`

/** The real tarball, beside links to the dependencies that it declares and to no others. So no registry is needed. */
beforeAll(async () => {
  await run('npm', ['pack', '--pack-destination', user.dir], { cwd: ROOT })
  mkdirSync(join(modules, 'drover-harness'), { recursive: true })
  const tarball = join(user.dir, `drover-harness-${manifest.version}.tgz`)
  await run('tar', ['-xzf', tarball, '--strip-components=1', '-C', join(modules, 'drover-harness')])
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(modules, name)), { recursive: true })
    symlinkSync(join(ROOT, 'node_modules', name), join(modules, name))
  }
  user.write('tally.ts', PLUGIN)
}, 600_000)
afterAll(async () => {
  await user.remove()
  model.stop()
})

it('runs a turn from under node_modules, and shares its classes with a lone plugin', async () => {
  const patch = user.write('patch.yml', [{ insert: [{ id: 'tally', name: './tally.ts' }] }])
  const task = play(['bash', { command: 'echo $((6 * 7))' }], ['tally', { count: 1 }])
  const { code, stdout, stderr } = await user.drover(['run', '--json', '--patch', patch, task], {
    program,
    env: { DROVER_LOG_LEVEL: 'error' },
  })
  expect([code, stderr]).toEqual([0, ''])
  expect(stdout).toMatch(/"content":"42.*"type":"tally\/counted".*"code":"TALLIED"/s)
})

it('serves the console', async () => {
  const up = user.start(['up'], { program })
  await up.shows('#key=')
  expect(await (await fetch(/http:\S+/.exec(up.stdout)![0])).text()).toContain('<script')
})

it('gives a strict project its entry points and their types', async () => {
  user.write('package.json', { type: 'module' })
  const entries = Object.keys(manifest.exports).filter((entry) => !entry.endsWith('.json'))
  user.write(
    'entries.ts',
    entries
      .map((entry, index) => `export * as entry${index} from 'drover-harness${entry.slice(1)}'`)
      .join('\n'),
  )
  user.write('tsconfig.json', {
    compilerOptions: { strict: true, module: 'nodenext', noEmit: true },
    files: ['tally.ts', 'entries.ts'],
  })
  const checked = await run(join(ROOT, 'node_modules/.bin/tsc'), [], { cwd: user.dir }).catch(
    (failure) => failure,
  )
  expect(checked.stdout).toBe('')
  await run(process.execPath, ['entries.ts'], { cwd: user.dir })
})
