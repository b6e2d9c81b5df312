import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'

const CHECK = join(import.meta.dirname, '../../scripts/check-imports.ts')
const FOLDERS = [
  ...['contracts', 'plugins'],
  ...['kernel', 'plugin', 'runtime', 'workspace'].map((name) => `libs/${name}`),
  ...['agent-loop', 'cli', 'session-store'].map((name) => `services/${name}`),
]
const nameOf = (folder: string) => `@drover/${basename(folder)}`

/** Every package declares every other, so that only the rules about layers can object. */
function manifest(folder: string, more: Record<string, string> = {}) {
  const workspace = Object.fromEntries(FOLDERS.map((other) => [nameOf(other), 'workspace:*']))
  return {
    name: nameOf(folder),
    dependencies: { ...workspace, zod: 'catalog:', ...more },
    devDependencies: { vitest: 'catalog:' },
  }
}

/** Runs the check in a small valid workspace to which `files` are added. */
function check(files: Record<string, string | object>) {
  const cwd = mkdtempSync(join(tmpdir(), 'drover-imports-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  for (const [path, content] of Object.entries({
    ...Object.fromEntries(FOLDERS.map((folder) => [`${folder}/package.json`, manifest(folder)])),
    'services/session-store/package.json': manifest('services/session-store', { pg: 'catalog:' }),
    'pnpm-workspace.yaml': { catalog: { pg: '^8.0.0', zod: '^4.0.0' } },
    'package.json': { dependencies: { pg: '^8.0.0', zod: '^4.0.0' } },
    ...files,
  })) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true })
    writeFileSync(join(cwd, path), typeof content === 'string' ? content : JSON.stringify(content))
  }
  const { status, stderr } = spawnSync(process.execPath, [CHECK], { cwd, encoding: 'utf8' })
  return { status, problems: stderr.split('\n').filter(Boolean) }
}

const importing = (...specifiers: string[]) =>
  specifiers.map((specifier) => `import '${specifier}'`).join('\n')

it('accepts imports that follow the rules', () => {
  expect(
    check({
      'plugins/a/store/jobs.ts': importing(
        ...['../index.ts', 'node:fs', 'zod', '@drover/contracts/events'],
        ...['@drover/plugin', '@drover/plugin/http', '@drover/plugin/store'],
      ),
      'plugins/a/a.test.ts': importing(
        'vitest',
        'drover-harness/client',
        '../../test/fixture/stack.ts',
      ),
      'plugins/bundle.ts': importing('./a/index.ts'),
      'services/cli/src/bundles.ts': importing('@drover/plugins/bundle', '@drover/agent-loop/x'),
      'services/session-store/src/pool.ts': importing('pg', '@drover/runtime/x'),
      'libs/plugin/src/index.ts': `${importing('@drover/kernel/x')}\n// import 'pg'`,
    }),
  ).toEqual({ status: 0, problems: [] })
})

it.each([
  ['services/agent-loop/src/x.ts', 'pg', 'does not declare pg'],
  ['services/agent-loop/src/x.ts', 'vitest', 'does not declare vitest'],
  ['services/agent-loop/src/x.ts', '@drover/session-store/x', 'only the CLI'],
  ['services/agent-loop/src/x.ts', '../../session-store/src/x.ts', 'by name'],
  ['services/agent-loop/src/x.ts', '@drover/plugins/a/x', 'may import plugins/'],
  ['services/cli/src/main.ts', '@drover/plugins/bundle', 'may import plugins/'],
  ['services/cli/src/bundles.ts', '@drover/plugins/a/x', 'may import plugins/'],
  ['libs/runtime/src/x.ts', '@drover/agent-loop/x', 'only the CLI'],
  ['libs/plugin/src/x.ts', '@drover/runtime/x', 'the plugin API'],
  ['libs/plugin/src/x.ts', '@drover/workspace/x', 'the plugin API'],
  ['contracts/src/x.ts', 'node:fs', 'only on zod'],
  ['plugins/a/x.ts', '../ab/x.ts', 'its own folder'],
  ['plugins/a/x.ts', '../../test/fixture/stack.ts', 'its own folder'],
  ['plugins/a/x.ts', 'drover-harness/plugin', 'does not declare'],
  ['plugins/a/x.test.ts', '../b/x.ts', 'its own folder'],
  ['plugins/a/x.ts', '@drover/kernel/x', 'public modules'],
  ['plugins/a/x.ts', '@drover/plugin/private', 'public modules'],
  ['plugins/a/x.ts', '@deepseek-ai/cordis', 'public modules'],
  ['plugins/a/x.test.ts', '@drover/runtime/x', 'public modules'],
])('rejects %s importing %s', (file, specifier, message) => {
  expect(check({ [file]: importing(specifier) })).toEqual({
    status: 1,
    problems: [expect.stringMatching(`^${file} imports ${specifier}: .*${message}`)],
  })
})

it('finds every form of import', () => {
  const forms = [
    "import type {\n  A,\n} from 'a'",
    "export * from 'b'",
    "export { c } from 'c'",
    "await import(\n'd'\n)",
    "type E = import('e').E",
    "declare module 'f' {}",
  ]
  const { problems } = check({ 'libs/kernel/src/x.ts': forms.join('\n') })
  expect(problems.map((problem) => problem.at(-1))).toEqual([...'abcdef'])
})

it('requires the published dependencies to match the catalog', () => {
  expect(
    check({
      'package.json': { dependencies: { zod: 'catalog:', unused: '^1.0.0' } },
      'libs/kernel/package.json': manifest('libs/kernel', { zod: '^3.0.0' }),
    }).problems,
  ).toEqual([
    'libs/kernel/package.json: zod must be "catalog:"',
    expect.stringContaining('must have "zod": "^4.0.0"'),
    expect.stringContaining('must have "pg": "^8.0.0"'),
    'package.json: no package depends on unused',
  ])
})
