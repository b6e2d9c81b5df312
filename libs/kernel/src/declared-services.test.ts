import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { SERVICES } from '@drover/contracts/ids'
import { afterAll, expect, it } from 'vitest'
import { servicesInSource } from './declared-services.ts'
import { loadRow } from './load.ts'
import { applyPatch } from './patches.ts'

const dir = mkdtempSync(join(tmpdir(), 'drover-declared-'))
afterAll(() => rmSync(dir, { recursive: true }))

/** What each service makes of a row: it mounts it, skips it, or fails with this message. */
async function outcomes(row: { name: string; service?: unknown }, source?: string) {
  if (source) writeFileSync(join(dir, row.name), source)
  writeFileSync(join(dir, 'patch.yml'), JSON.stringify([{ insert: [{ id: 'mine', ...row }] }]))
  const [mine] = applyPatch([], join(dir, 'patch.yml'))
  const entries = SERVICES.map(async (service) => [
    service,
    await loadRow(mine!, service, [], {}).then(
      (loaded) => loaded && 'mounts',
      (error: Error) => error.message,
    ),
  ])
  return Object.fromEntries(await Promise.all(entries))
}

it.each([
  ["export const service = 'api'", ['api']],
  ['\uFEFFexport const service = "api"; // why\r\n', ['api']],
  ["export const service: ServiceName = 'api' as const", ['api']],
  [
    "export const service = [\r\n  'agent-loop',\r\n  'api',\r\n] as const\r\n",
    ['agent-loop', 'api'],
  ],
  ["export const service = 'api' + suffix", undefined],
  ["export const service = ['api', other]", undefined],
  ["export const service = 'apo'", undefined],
  ["export const services = 'api'", undefined],
  ["// export const service = 'api'", undefined],
  ["/*\nexport const service = 'api'\n*/\nexport const service = 'agent-loop'", undefined],
])('reads %j as %j', (source, services) => {
  expect(servicesInSource(source)).toEqual(services)
})

it('fails only its own service when a plugin imports a package that is missing', async () => {
  const source = "import 'absent-package'\nexport const service = 'tool-executor'"
  expect(await outcomes({ name: './lacking.mjs' }, source)).toEqual({
    'tool-executor': expect.stringContaining('absent-package'),
  })
})

it("needs a row's file or package only in the services that the row names", async () => {
  expect(await outcomes({ name: '/opt/absent/tool.ts', service: 'tool-executor' })).toEqual({
    'tool-executor': expect.stringContaining('there is no file'),
  })
  await expect(outcomes({ name: 'tools', service: 'worker' })).rejects.toThrow(
    /service: .*tool-executor/,
  )
})

it.each([
  [{ name: './row.mjs', service: 'api' }, "export const service = ['api', 'agent-loop']"],
  [
    { name: './comment.mjs' },
    "/*\nexport const service = 'api'\n*/\nexport const service = `agent-loop`",
  ],
])('refuses %j, which would otherwise be left out of a service in silence', async (row, source) => {
  expect(await outcomes(row, `${source}\nexport function apply() {}`)).toEqual({
    api: expect.stringMatching(/is declared for api, but exports `service` as .*agent-loop/),
  })
})
