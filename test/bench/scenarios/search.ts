import { execFile } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { obey, play } from '../../fixture/model.ts'
import { APART, startStack } from '../../fixture/stack.ts'
import { fillWorkspace } from '../fill.ts'

const FILES = Number(process.env.BENCH_FILES ?? 100_000)
const ROUNDS = 25

const SEARCHES = [
  { tool: 'grep', input: { pattern: 'needle' }, ripgrep: ['--hidden', '-n', 'needle', '.'] },
  {
    tool: 'glob',
    input: { pattern: '**/*00.ts' },
    ripgrep: ['--hidden', '--files', '--glob=**/*00.ts', '.'],
  },
]

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!

/** From the model's call to its next request, beside ripgrep alone on the same files. One file in a hundred matches. */
export default async function () {
  const stack = await startStack({ processes: APART })
  try {
    const session = 'search'
    const { root } = await fillWorkspace(stack, session, (root) => {
      for (let index = 0; index < FILES; index++) {
        const folder = join(root, `${Math.floor(index / 100)}`)
        if (index % 100 === 0) mkdirSync(folder)
        writeFileSync(
          join(folder, `${index + 100}.ts`),
          `export const value = ${index}\n`.repeat(20) + (index % 100 ? '' : '// needle\n'),
        )
      }
    })

    const arrivals: number[] = []
    stack.model.script = (request) => {
      arrivals.push(performance.now())
      return request.results.length > 0 ? 'Done.' : obey(request)
    }
    const rows = []
    for (const { tool, input, ripgrep } of SEARCHES) {
      const [ours, theirs] = [[], []] as [number[], number[]]
      for (let round = 0; round < ROUNDS; round++) {
        const start = performance.now()
        const { stdout } = await promisify(execFile)('rg', ripgrep, { cwd: root })
        theirs.push(performance.now() - start)
        await stack.api.run(play([tool, input]), { session })
        ours.push(arrivals.at(-1)! - arrivals.at(-2)!)
        const found = stack.model.requests.at(-1)!.results[0]!.split('\n').length
        if (found !== stdout.trimEnd().split('\n').length)
          throw new Error(`${tool} and ripgrep found different things`)
      }
      rows.push(
        {
          measure: `ripgrep alone, as ${tool} on ${FILES} files`,
          value: median(theirs),
          unit: 'ms',
        },
        {
          measure: `${tool} on ${FILES} files, over ripgrep's time`,
          value: median(ours.map((ms, round) => ms - theirs[round]!)),
          unit: 'ms',
          target: '≤ 50',
        },
      )
    }
    return rows
  } finally {
    await stack.stop()
  }
}
