import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, describe, expect, it } from 'vitest'
import { z } from 'zod'
import { loadRow } from './load.ts'
import { composeTree } from './profiles.ts'
import { rowsOf } from './rows.ts'

const Config = z.strictObject({ slots: z.int().optional(), label: z.string().optional() })
const bundles = {
  base: rowsOf('agent-loop', {
    loop: async () => ({ Config, apply() {} }),
    bare: async () => ({ apply() {} }),
  }),
  web: rowsOf('api', { http: async () => ({ apply() {} }) }),
}
let home: string
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'drover-profiles-'))
})
afterEach(() => rmSync(home, { recursive: true }))

function compose(files: Record<string, string | Buffer>, profile = 'web') {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true })
    writeFileSync(join(home, name), text)
  }
  const patches = Object.keys(files).flatMap((name) =>
    name.startsWith('patch') ? [join(home, name)] : [],
  )
  return composeTree({
    bundles,
    profiles: { web: ['base', 'web'], headless: ['base'] },
    home,
    profile,
    patches,
  })
}

const listing = (...names: string[]) => JSON.stringify({ drover: { profile: { bundles: names } } })

describe('a tree', () => {
  it('applies bundles, then the patches of the profile, the home and the command, each replacing a whole config', () => {
    const layers = [
      'profiles/team/node_modules/acme/rows.yml',
      'profiles/team/cordis.patch.yml',
      'cordis.patch.yml',
      'patch1.yml',
      'patch2.yml',
    ]
    const files = {
      'profiles/team/package.json': listing('base', 'acme'),
      'profiles/team/node_modules/acme/package.json':
        '{ "drover": { "bundle": { "patch": "./rows.yml" } } }',
    }
    for (const [index, layer] of layers.entries()) {
      files[layer] = `- { id: loop, config: { key${index}: 1 } }`
      const row = compose(files, 'team').rows[0]!
      expect([row.layer.endsWith(layer), row.config]).toEqual([true, { [`key${index}`]: 1 }])
    }
  })

  it("lets the home's patch change a row that the profile leaves out", () => {
    const { rows } = compose({ 'cordis.patch.yml': '- { id: http, disabled: true }' }, 'headless')
    expect(rows.map(({ id }) => id)).toEqual(['loop', 'bare'])
  })

  it.each([
    ['a BOM and CRLF', '\ufeff# note\r\n- id: bare\r\n  disabled: true\r\n'],
    ['CR alone', '# note\r- id: bare\r  disabled: true\r'],
    [
      'several documents',
      '---\n- { id: loop, disabled: false }\n---\n- id: bare\n  disabled: True\n',
    ],
    ['an empty insert', '- insert:\n\n- { id: bare, disabled: true }'],
  ])('reads a patch with %s', (_, text) => {
    expect(compose({ 'patch.yml': text }).rows[1]).toMatchObject({ id: 'bare', disabled: true })
  })

  it.each([
    [{ 'patch.yml': '- id: lop' }, /patch.yml, row "lop": there is no row/],
    [{ 'patch.yml': '- { id: loop, disabld: true }' }, /patch.yml, row "loop": .*disabld/],
    [{ 'patch.yml': '- insert: [{ id: a }]' }, /patch.yml, row "a": name/],
    [{ 'patch.yml': '- insert: [{ id: loop, name: x }]' }, /base already has a row "loop"/],
    [{ 'patch.yml': '- id: loop' }, /changes nothing/],
    [{ 'patch.yml': 'id: loop' }, /a patch is a list/],
    [{ 'patch.yml': '- id: loop\n  config: { label: ${NAME} }' }, /line 2.*in quotes$/],
    [{ 'patch.yml': '- id: loop\n  config: !!js process.env.X' }, /tag.*line 2/],
    [{ 'patch.yml': '- id: loop\n  config: &a [*a]' }, /refers to itself/],
    [{ 'patch.yml': Buffer.from('\ufeff- id: loop', 'utf16le') }, /Save it as UTF-8/],
    [{ 'cordis.patch.yaml': '[]' }, /name it cordis.patch.yml/],
    [{ 'profiles/web/package.json': '{' }, /package.json: it is not JSON/],
    [{ 'profiles/web/package.json': '{ "drover": { "profiles": {} } }' }, /drover: .*"profiles"/],
    [{ 'profiles/web/package.json': listing('base', 'acme') }, /"npm install acme"/],
  ])('refuses %j, and says why', (files, message) => {
    expect(() => compose(files)).toThrow(message)
  })

  it('lists the profiles when one is not there', () => {
    expect(() => compose({ 'profiles/team/package.json': listing('base') }, 'taem')).toThrow(
      /are: web, headless, team$/,
    )
  })
})

describe("a row's config", () => {
  async function load(id: string, config: object, env = {}) {
    const { rows, builtIns } = compose({ 'patch.yml': JSON.stringify([{ id, config }]) })
    return (await loadRow(rows.find((row) => row.id === id)!, 'agent-loop', builtIns, env))?.config
  }

  it('reads a variable as a number only where the schema wants one, and never as syntax', async () => {
    expect(await load('loop', { slots: '${N}', label: '${N}' }, { N: '8' })).toEqual({
      slots: 8,
      label: '8',
    })
    expect(await load('loop', { label: '${A} $${A}' }, { A: 'x: ${B} $&' })).toEqual({
      label: 'x: ${B} $& ${A}',
    })
  })

  it('is refused with its file, row and field', async () => {
    await expect(load('loop', { slots: 'many' })).rejects.toThrow(
      /patch.yml, row "loop": config: slots: /,
    )
    await expect(load('loop', { label: '${UNSET}' })).rejects.toThrow(
      /row "loop": config: label: the variable UNSET is not set/,
    )
    await expect(load('bare', { slots: 1 })).rejects.toThrow(
      /row "bare": config: this plugin takes none/,
    )
  })
})
