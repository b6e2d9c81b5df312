import { posix } from 'node:path'
import { hasCode } from '@drover/contracts/errors'
import {
  type Context,
  defineTool,
  ToolError,
  type ToolInvocation,
  type WorkspaceRef,
} from '@drover/plugin'
import { visibleFiles } from '@drover/workspace/ripgrep'
import { z } from 'zod'
import { confinedRunner } from './commands.ts'
import { Paths, spellingsOf } from './lookalikes.ts'

const MAX_RESULTS = 2000
const MAX_COLUMNS = 500
const TIMEOUT_MS = 660_000

const Pattern = z
  .string()
  .min(1)
  .max(16_384)
  .refine((text) => !text.includes('\0'), 'must not hold a NUL character')

interface Search {
  /** The path to search, as the model gave it. */
  path: string | null | undefined
  /** ripgrep's arguments. */
  args: string[]
  glob: string | null | undefined
  /** The byte that ends each result. */
  separator: '\0' | '\n'
}

/**
 * Translates a model's glob for ripgrep. Models write globs relative to the root, to "." or to the
 * searched folder, and ripgrep supports only the last. A glob that matches every folder would
 * include the ignored ones, so "src/**" becomes a search of src.
 */
function scopeOf(
  glob: string,
  { mount }: WorkspaceRef,
  folder: string,
): { below: string; globs: string[] } {
  const prefix = [`${posix.join(mount, folder)}/`, './'].find((start) => glob.startsWith(start))
  const pattern = prefix ? `/${glob.slice(prefix.length)}` : glob
  const all = /^(?:\*?|\/?((?:[^*?[{\\!/]+\/)*)\*\*(?:\/\*)?)$/.exec(pattern)
  if (all) return { below: all[1] ?? '', globs: [] }
  // Try each meaning: brackets may be literal, as in app/[id], and "*.ts,*.js" may be a list.
  const variants = [
    pattern,
    ...spellingsOf(pattern),
    pattern.replace(/(?<!\\)[[\]]/g, '\\$&'),
    ...(/[{[]/.test(pattern) ? [] : pattern.split(/, */)),
  ]
  return {
    below: '',
    globs: [...new Set(variants)].filter(Boolean).map((variant) => `--glob=${variant}`),
  }
}

export const inject = ['tools', 'workspaceAccess', 'fs', 'sandbox', 'subprocess']

/** Registers `glob` and `grep`, which both run ripgrep. */
export function apply(ctx: Context): void {
  const { tools, workspaceAccess: access, fs, sandbox } = ctx
  const run = confinedRunner(ctx)

  /** Returns the results sorted by path. Each starts with its path from the workspace's root. */
  async function ripgrep(
    call: ToolInvocation,
    workspace: WorkspaceRef,
    search: Search,
  ): Promise<{ results: string[]; isTruncated: boolean }> {
    const paths = new Paths(fs, workspace)
    const given = await paths.at(search.path || '.', (path) => fs.stat(workspace, path))
    const { below, globs } = scopeOf(search.glob ?? '', workspace, given.path)
    const target = below
      ? await fs
          .stat(workspace, await paths.resolve(`${given.path}/${below}`))
          .catch((error: unknown) => {
            if (!hasCode(error, 'FILE_NOT_FOUND')) throw error
          })
      : given
    if (!target) return { results: [], isTruncated: false }
    if (target.type === 'other')
      throw new ToolError('INVALID_ARGUMENTS', `${search.path} is not a file or a directory.`)
    const [cwd, name] =
      target.type === 'file'
        ? [posix.dirname(target.path), posix.basename(target.path)]
        : [target.path, '']
    const filters = [...globs, ...visibleFiles(workspace, cwd)]
    // If the sandbox is broken, no confined command is running. So none can swap in a link between
    // the check above and the search.
    const mode = (await sandbox.problem()) ? 'none' : 'read-only'

    const chunks: Uint8Array[] = []
    const enough = new AbortController()
    const separator = search.separator.charCodeAt(0)
    let count = 0
    const onOutput = (chunk: Uint8Array): void => {
      if (enough.signal.aborted) return
      chunks.push(chunk)
      for (let at = chunk.indexOf(separator); at >= 0; at = chunk.indexOf(separator, at + 1))
        count++
      if (count > MAX_RESULTS) enough.abort()
    }
    const { code, exceeded } = await run(
      { argv: ['rg', ...search.args, ...filters, `./${name}`], cwd, env: {} },
      { workspace, mode, network: [] },
      { signal: AbortSignal.any([call.signal, enough.signal]), onOutput },
    )
    call.signal.throwIfAborted()
    if (exceeded) throw new ToolError('LIMIT_EXCEEDED', `The search was stopped: it ${exceeded}.`)

    const text = Buffer.concat(chunks).toString()
    // A file name may contain a line break, so a result ends only where the next one starts.
    const ends = new RegExp(`${search.separator}(?=\\./|$)`)
    const results = text.split(ends, MAX_RESULTS + 1).filter((result) => result.startsWith('./'))
    // An unreadable file also gives a non-zero exit code, but prints no message.
    if (code !== 0 && text && results.length === 0)
      throw new ToolError('SEARCH_FAILED', text.trim())
    const pathOf = (result: string): string => result.split('\0', 1)[0] ?? ''
    const sorted = results
      .map((result) => ({
        path: pathOf(result),
        text: (cwd === '.' ? '' : `${cwd}/`) + result.slice(2).replace('\0', ':'),
      }))
      .sort((a, b) => (a.path < b.path ? -1 : a.path > b.path ? 1 : 0))
      .map(({ text }) => text.replace(/\r$/, ''))
    return { results: sorted, isTruncated: enough.signal.aborted }
  }

  function find(call: ToolInvocation, search: Search, what: string): Promise<string> {
    return access.read(call, async (workspace) => {
      const { results, isTruncated } = await ripgrep(call, workspace, search)
      const more = `\n(There are more than ${MAX_RESULTS} ${what}, and these are only some. Narrow the search.)`
      return (
        (results.slice(0, MAX_RESULTS).join('\n') || `No ${what} found.`) +
        (isTruncated ? more : '')
      )
    })
  }

  const traits = {
    isConcurrencySafe: true,
    idempotent: true,
    usesWorkspace: true,
    changesOnlyFiles: () => true,
    timeoutMs: TIMEOUT_MS,
  }
  const skipped =
    'It passes over .git and the folders that .gitignore names, unless `path` is inside one.'
  const path = z.string().nullish().describe("Where to look. By default, the workspace's root")

  tools.register(
    defineTool({
      name: 'glob',
      description: `List the files whose paths match a pattern, such as "src/**/*.ts". One with no "/" matches names at any depth. ${skipped}`,
      input: z.object({ pattern: Pattern, path }),
      execute: ({ pattern, path }, call) =>
        find(call, { path, glob: pattern, args: ['--files'], separator: '\0' }, 'files'),
      ...traits,
    }),
  )

  const format = [
    '--line-number',
    '--with-filename',
    '--no-heading',
    '--crlf',
    '--max-columns-preview',
    `-M${MAX_COLUMNS}`,
  ]
  tools.register(
    defineTool({
      name: 'grep',
      description: `Find the lines that match a regular expression, in ripgrep's syntax, as path:number:line. ${skipped}`,
      input: z.object({
        pattern: Pattern,
        path,
        include: Pattern.or(z.literal(''))
          .nullish()
          .describe('Only files that match this, such as "*.{ts,tsx}"'),
      }),
      execute: ({ pattern, path, include }, call) =>
        find(
          call,
          { path, glob: include, args: [...format, '-e', pattern], separator: '\n' },
          'matches',
        ),
      ...traits,
    }),
  )
}
