import { execFile } from 'node:child_process'
import { cpSync, globSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { play, startModel } from '../fixture/model.ts'
import { DROVER, Home } from './home.ts'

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

/** Type-checks files of the user's folder as a strict project would, and returns the errors. */
async function typeErrorsIn(...files: string[]): Promise<string> {
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    noEmit: true,
    allowImportingTsExtensions: true,
  }
  user.write('tsconfig.json', { compilerOptions, files })
  return run(join(ROOT, 'node_modules/.bin/tsc'), [], { cwd: user.dir }).then(
    () => '',
    ({ message, stdout }) => message + stdout,
  )
}

// Unpacks the real tarball, and links only the dependencies that it declares. That needs no registry.
beforeAll(async () => {
  await run('npm', ['pack', '--pack-destination', user.dir], { cwd: ROOT })
  mkdirSync(join(modules, 'drover-harness'), { recursive: true })
  const tarball = join(user.dir, `drover-harness-${manifest.version}.tgz`)
  await run('tar', ['-xzf', tarball, '--strip-components=1', '-C', join(modules, 'drover-harness')])
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(modules, name)), { recursive: true })
    symlinkSync(join(ROOT, 'node_modules', name), join(modules, name))
  }
  user.write('package.json', { type: 'module' })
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

it('starts the worker thread that checks JSON Schemas', async () => {
  user.write(
    'validate.ts',
    `import { validateJson } from 'drover-harness/plugin'
    console.log(await validateJson({ type: 'string' }, 1, 'default'))`,
  )
  const { stdout } = await run(process.execPath, ['validate.ts'], { cwd: user.dir })
  expect(stdout).toContain('must be string')
})

/** Every public module, with each `*` in the package's exports expanded. */
function publicModules(): string[] {
  return Object.entries(manifest.exports)
    .filter(([, target]) => target.endsWith('.js'))
    .flatMap(([entry, target]) =>
      entry.endsWith('*')
        ? globSync(target, { cwd: join(modules, 'drover-harness') }).map((file) =>
            entry.replace('*', basename(file, '.js')),
          )
        : entry,
    )
    .map((entry) => `drover-harness${entry.slice(1)}`)
}

const reexportOfPublicModules = () =>
  publicModules()
    .map((name, index) => `export * as entry${index} from '${name}'`)
    .join('\n')

it('gives a strict project its entry points and their types', async () => {
  user.write('entries.ts', reexportOfPublicModules())
  expect(await typeErrorsIn('tally.ts', 'entries.ts')).toBe('')
  await run(process.execPath, ['entries.ts'], { cwd: user.dir })
})

it('types every `ctx` name and hook that the plugin API declares', async () => {
  const declared = globSync(join(ROOT, 'libs/plugin/src/**/*.ts')).flatMap((file) => {
    const blocks = readFileSync(file, 'utf8').matchAll(
      /^ {2}interface (Context|Events) \{(.*?)^ {2}\}/gms,
    )
    return [...blocks].flatMap(([, type, members]) =>
      [...members!.matchAll(/^ {4}(?:readonly )?'?([\w/-]+)'?[?:(<]/gm)].map(
        ([, name]) => `${type}['${name}']`,
      ),
    )
  })
  expect(declared).toEqual(expect.arrayContaining(["Context['jobs']", "Events['agent/pre-step']"]))
  user.write(
    'names.ts',
    `import type { Context, Events } from 'drover-harness/plugin'
    import type {} from 'drover-harness/plugin/http'
    import type {} from 'drover-harness/plugin/store'
    export type Declared = [${declared.join(', ')}]`,
  )
  expect(await typeErrorsIn('names.ts')).toBe('')
})

it.each([
  ['installed package', program],
  ['checkout', [DROVER]],
])('the %s gives every public module to a plugin with no node_modules', async (_, program) => {
  const elsewhere = new Home()
  onTestFinished(() => rmSync(elsewhere.dir, { recursive: true }))
  elsewhere.write(
    'all.ts',
    `${reexportOfPublicModules()}\nexport const service = 'api'\nexport function apply() {}`,
  )
  const patch = elsewhere.write('patch.yml', [{ insert: [{ id: 'all', name: './all.ts' }] }])
  const { code, stderr } = await elsewhere.drover(['config', '--patch', patch], { program })
  expect([code, stderr]).toEqual([0, ''])
})

const REMINDER_SCRIPT = `
import { startDrover } from 'drover-harness/testing'

const drover = await startDrover({ patches: ['reminders/cordis.patch.yml'] })
const { id } = await drover.client.create()
const path = '/v1/sessions/' + id + '/reminders'
const set = (name: string, inMs: number) =>
  drover.client.request('PUT', path + '/' + name, {
    json: { text: name, at: new Date(Date.now() + inMs).toISOString() },
  })
await set('lunch', 3_600_000)
const listed = await drover.client.request('GET', path)
await set('tea', 100)
const { data } = await drover.waitFor(id, 'assistant/message')
console.log(JSON.stringify({ listed, reply: data.text }))
await drover.stop()`

it('type-checks and runs a copied plugin that has a table, a timer and a route', async () => {
  cpSync(join(ROOT, 'examples/reminders'), join(user.dir, 'reminders'), { recursive: true })
  user.write('remind.ts', REMINDER_SCRIPT)
  const sources = globSync('reminders/*.ts', { cwd: user.dir, exclude: ['**/*.test.ts'] })
  expect(await typeErrorsIn('remind.ts', ...sources)).toBe('')
  const { stdout } = await run(process.execPath, ['remind.ts'], { cwd: user.dir, timeout: 90_000 })
  expect(JSON.parse(stdout)).toMatchObject({
    listed: [{ name: 'lunch' }],
    reply: 'You said: Reminder: tea',
  })
})
