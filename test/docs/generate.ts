/** Rewrites the generated docs. With `--check` it writes nothing, and fails if any is stale. */
import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { BUNDLES } from '@drover/cli/bundles'
import { Content } from '@drover/contracts/content'
import { CORE_EVENTS } from '@drover/contracts/events'
import { SERVICES } from '@drover/contracts/ids'
import { Usage } from '@drover/contracts/llm'
import { GuidanceUploaded } from '@drover/contracts/skills'
import { type RowDefinition, servicesOf } from '@drover/kernel/rows'
import { z } from 'zod'
import { fieldsOf, table } from './fields.ts'

const ROOT = join(import.meta.dirname, '../..')
const NOTICE = '<!-- Generated from the schemas by `npm run docs`. -->'

/** The types that built-in plugins declare. */
const PLUGIN_EVENTS = {
  'workspace/guidance-uploaded': GuidanceUploaded.describe(
    'A file of guidance for the agent, such as AGENTS.md, was uploaded.',
  ),
}

/** Shapes that many events share are described once. */
const SHARED: Record<string, z.ZodType> = { content: Content, usage: Usage }

function events(): string[] {
  const fields = (schema: z.ZodType, keep: (path: string) => boolean = () => true): string => {
    const rows = fieldsOf(schema).filter(([path = '']) => keep(path))
    return rows.length > 0 ? table(['Field', 'Type', 'Presence', 'Meaning'], rows) : ''
  }
  const unshared = (path: string): boolean => !/^`(content\[\]|usage|checkpoint)\./.test(path)
  return [
    '# Events',
    "A session's log is a list of `{ session, seq, type, time, data }`. `seq` counts from 1 without gaps, and an event never changes. These are the runtime's own types, with the fields of their `data`. [Plugins add more](plugins.md#keep-state-in-a-session), so a reader passes over a type that it does not know.",
    ...Object.entries({ ...CORE_EVENTS, ...PLUGIN_EVENTS }).flatMap(([type, schema]) => [
      `## \`${type}\``,
      schema.description ?? '',
      fields(schema, unshared),
    ]),
    '## Shared fields',
    fields(z.object(SHARED)),
  ]
}

/** The comment on each plugin's `apply`, by its module. */
async function purposes(): Promise<Map<unknown, string>> {
  const found = new Map<unknown, string>()
  for (const file of globSync(['{libs,services}/*/src/**/*.ts', 'plugins/**/*.ts'], {
    cwd: ROOT,
    exclude: ['**/*.test.ts', '**/node_modules'],
  })) {
    const comment = /\/\*\*((?:(?!\*\/)[\s\S])*)\*\/\nexport (?:async )?function apply\(/.exec(
      readFileSync(join(ROOT, file), 'utf8'),
    )?.[1]
    if (comment) found.set(await import(join(ROOT, file)), comment.replace(/\n \*/g, '').trim())
  }
  return found
}

async function config(): Promise<string[]> {
  const purposeOf = await purposes()
  const builtIns = Object.values(BUNDLES).flat()
  const plugins = await Promise.all(
    builtIns.map(async (row) => ({ ...row, module: await row.load() })),
  )
  plugins.sort((a, b) => (a.name < b.name ? -1 : 1))
  const where = ({ service }: RowDefinition): string =>
    servicesOf(service).length === SERVICES.length
      ? 'every service'
      : servicesOf(service).join(', ')
  const standing = (row: RowDefinition): string => {
    const own = `Row \`${row.id}\`${row.disabled ? ', disabled until a patch sets `disabled: false`' : ''}`
    return `${row.id ? own : 'No row of its own: insert it by name'}. In ${where(row)}.`
  }
  const { settable = [], fixed = [] } = Object.groupBy(plugins, ({ module }) =>
    module.Config ? 'settable' : 'fixed',
  )
  return [
    '# Config',
    "The plugins that ship, and what each takes. A patch names a row's `id` and replaces its whole `config`; `drover config` prints the result.",
    '```yaml\n- id: tool-timeout\n  config: { timeoutMs: 60000 }\n```',
    ...settable.flatMap((row) => [
      `## \`${row.name}\``,
      [purposeOf.get(row.module), standing(row)].filter(Boolean).join(' '),
      table(['Key', 'Type', 'Default', 'Meaning'], fieldsOf(row.module.Config as z.ZodType)),
    ]),
    '## Rows that take no config',
    table(
      ['Row', 'In', 'Purpose'],
      fixed.map((row) => [
        `\`${row.id ?? row.name}\``,
        where(row),
        purposeOf.get(row.module) ?? '',
      ]),
    ),
  ]
}

const PAGES = { 'docs/events.md': events, 'docs/config.md': config }

for (const [file, write] of Object.entries(PAGES)) {
  const [path, text] = [
    join(ROOT, file),
    `${[NOTICE, ...(await write())].filter(Boolean).join('\n\n')}\n`,
  ]
  if (!process.argv.includes('--check')) writeFileSync(path, text)
  else if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
    console.error(`${file} is stale: run \`npm run docs\``)
    process.exitCode = 1
  }
}
