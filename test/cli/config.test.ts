import { join } from 'node:path'
import { afterAll, expect, it } from 'vitest'
import { parse } from 'yaml'
import { Home } from './home.ts'

const user = new Home()
afterAll(() => user.remove())

it('prints the tree of a profile with a bundle from npm, with layers, and without secrets', async () => {
  const profile = join(user.home, 'profiles/team')
  const plugin = `import { z } from 'drover-harness/plugin'
    export const service = 'tool-executor', Config = z.object({ token: z.string() }), apply = () => {}`
  const rows = [
    { id: 'packaged', name: 'acme/plugin' },
    { id: 'typed', name: './typed.ts', config: { token: '${TOKEN}' } },
  ]
  user.write('package.json', { drover: { profile: { bundles: ['base', 'acme'] } } }, profile)
  user.write(
    'node_modules/acme/package.json',
    { name: 'acme', exports: { './plugin': { import: './plugin.mjs' } } },
    profile,
  )
  user.write('node_modules/acme/cordis.patch.yml', [{ insert: rows }], profile)
  user.write('node_modules/acme/plugin.mjs', plugin, profile)
  user.write('node_modules/acme/typed.ts', `${plugin}; type Nothing = never`, profile)
  const patch = user.write('patch.yml', [{ id: 'packaged', config: { token: 'hunter2' } }])

  const { code, stdout, stderr } = await user.drover(
    ['config', '--profile', 'team', '--patch', patch],
    {
      env: { TOKEN: 'hunter3' },
    },
  )
  expect(code, stderr).toBe(0)
  expect(stdout).not.toContain('hunter')
  expect(parse(stdout).slice(-2)).toMatchObject([
    { id: 'packaged', layer: patch },
    { layer: expect.stringContaining('acme/cordis.patch.yml') },
  ])
})

it("reports every row that cannot be loaded, an agent's own plugins included", async () => {
  user.write('broken.ts', 'export const service = = 1')
  const insert = [
    { id: 'broken', name: './broken.ts' },
    { id: 'typo', name: 'drover-harness/agent', config: { maxStep: 3 } },
    { id: 'scoped', name: 'drover-harness/agent', config: { plugins: [{ name: './absent.ts' }] } },
  ]
  const { code, stderr } = await user.drover([
    'config',
    '--patch',
    user.write('bad.yml', [{ insert }]),
  ])
  expect(code).toBe(1)
  expect(stderr.trimEnd().split('\n')).toEqual([
    expect.stringMatching(/bad.yml, row "broken": cannot load .*broken.ts:1/),
    expect.stringMatching(/bad.yml, row "typo": config: .*"maxStep"/),
    expect.stringMatching(/bad.yml, row "scoped.plugins\[0\]": .*there is no file/),
  ])
})

it.each([
  [['serve', 'gateway'], {}, /"gateway": there is no such service.*llm-gateway/],
  [['serve', 'agent-loop'], {}, /agent-loop needs DROVER_NATS_URL/],
  [['serve', 'agent-loop'], { DROVER_PORT: 'http' }, /DROVER_PORT: must be a port number/],
])('refuses %j with %j, and says why', async (args, env, message) => {
  expect(await user.drover(args, { env })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(message),
  })
})
