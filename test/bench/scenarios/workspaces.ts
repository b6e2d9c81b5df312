// BENCH_FILES=100,10000 and BENCH_STORES=folder choose among the cases, and BENCH_ROUNDS repeats each.
// BENCH_DIR names a folder that keeps the trees for the next run.
import { execFile } from 'node:child_process'
import { existsSync, mkdtempSync, readFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { obey, play } from '../../fixture/model.ts'
import { startS3 } from '../../fixture/s3.ts'
import { APART, type Stack, startStack } from '../../fixture/stack.ts'
import { fillWorkspace } from '../fill.ts'
import { type Figure, median, rounded } from '../measure.ts'
import { makeRealTree } from '../real-tree.ts'

const { BENCH_FILES = '100,10000,100000', BENCH_STORES = 'folder,S3', BENCH_ROUNDS } = process.env
const COMMANDS = 9

/** Runs a shell script, and returns how long it took. */
async function sh(script: string, cwd: string): Promise<number> {
  const started = performance.now()
  await promisify(execFile)('sh', ['-ec', script], { cwd })
  return performance.now() - started
}

/** Makes `tree` in the folder, and beside it a repository that tracks every file. */
async function prepare(dir: string, files: number): Promise<void> {
  if (existsSync(join(dir, 'git'))) return
  makeRealTree(join(dir, 'tree'), files)
  // `git status` reads no blobs, so none are written.
  await sh(
    `export GIT_DIR=../git GIT_WORK_TREE=.
     git init -q; echo > changing
     git ls-files -zo | git update-index -z --add --info-only --stdin
     git update-ref HEAD $(git -c user.name=a -c user.email=a@b commit-tree -m all $(git write-tree --missing-ok))`,
    join(dir, 'tree'),
  )
}

/** Times steps as the model sees them: from the request that it answers with a call to the next. */
class Steps {
  readonly arrivals: number[] = []
  readonly #stack: Stack

  constructor(stack: Stack) {
    this.#stack = stack
    stack.model.script = (request) => {
      this.arrivals.push(performance.now())
      return obey(request)
    }
  }

  async time(session: string, command: string, output = ''): Promise<number> {
    const call = { command: `${command} && echo ok`, description: 'work' }
    const { text } = await this.#stack.api.run(play(['bash', call]), { session })
    if (!text.includes(`${output}ok`)) throw new Error(`${command} gave: ${text}`)
    return (this.arrivals.at(-1) as number) - (this.arrivals.at(-2) as number)
  }
}

async function measure(stack: Stack, steps: Steps, dir: string, files: number) {
  const rounds = Number(BENCH_ROUNDS ?? (files < 100_000 ? 3 : 1))
  const times: Record<string, number[]> = {}
  const note = (name: string, ms: number): void => {
    times[name] = [...(times[name] ?? []), ms]
  }
  for (let round = 0; round < rounds; round++) {
    const session = `files-${files}-${round}`
    const { root, filledAt } = await fillWorkspace(stack, session, async (to) => {
      // Both start with the files in the page cache, and with nothing left to write back.
      await sh(`cp -a tree/. ${to}; sync; tar -c -C ${to} . | wc -c`, dir)
      note('pack', await sh(`tar -I zstd -cf archive --exclude=filling-* -C ${to} .`, dir))
    })
    note('store', (steps.arrivals.at(-1) as number) - filledAt)

    for (let n = 0; n < COMMANDS; n++) {
      note('bare', await steps.time('empty', 'true'))
      note('change', await steps.time(session, 'echo more >> changing'))
      await sh('echo more >> changing', join(dir, 'tree'))
      note('status', await sh('git --git-dir=git --work-tree=tree status --porcelain', dir))
    }

    const started = performance.now()
    const fork = await stack.api.ok('POST', `/v1/sessions/${session}/fork`)
    note('fork', performance.now() - started)
    const lines = readFileSync(join(root, 'changing'), 'utf8').split('\n').length - 1
    // No worker has a copy of a new fork, so its first command waits for the whole tree.
    note('restore', await steps.time(fork.id, 'wc -l < changing', `${lines}\n`))
    note(
      'unpack',
      await sh(`tar -I zstd -xf archive -C ${mkdtempSync(join(stack.dir, 'unpacked'))}`, dir),
    )
  }
  return times
}

function figuresOf(name: string, factor: number, times: Record<string, number[]>): Figure[] {
  const ms = (key: string): number => median(times[key])
  const row = (what: string, value: number, target: string): Figure => {
    return { measure: `${name}: ${what}`, value, unit: 'ms', target }
  }
  const tar = (key: string): string =>
    `≤ ${rounded(factor * ms(key) + 100)} (tar: ${rounded(ms(key))})`
  const git = `≤ ${rounded(ms('status') + 20)} (git status: ${rounded(ms('status'))})`
  return [
    row('a command that changes one file pays', ms('change') - ms('bare'), git),
    row('storing all', ms('store'), tar('pack')),
    row('restoring all', ms('restore') - ms('change'), tar('unpack')),
    row('a fork, worst', Math.max(...times.fork), '< 100'),
  ]
}

function peakMegabytes(pid: number | undefined): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024
}

/** What committing files costs on real trees, beside `git status` and `tar` with `zstd`. */
export default async function (): Promise<Figure[]> {
  const scratch = process.env.BENCH_DIR ?? mkdtempSync(join(tmpdir(), 'drover-bench-'))
  const sizes = BENCH_FILES.split(',').map(Number)
  const figures: Figure[] = []
  try {
    for (const files of sizes) await prepare(join(scratch, `${files}`), files)
    for (const store of BENCH_STORES.split(',')) {
      const s3 = store === 'S3' ? await startS3() : undefined
      const stack = await startStack({
        processes: APART,
        env: s3 && { ...s3.env, AWS_ENDPOINT_URL: s3.url },
      })
      try {
        const steps = new Steps(stack)
        for (let n = 0; n < 30; n++) await steps.time('warm', 'echo more >> file')
        await stack.api.ok('POST', '/v1/sessions/warm/fork')
        for (const files of sizes) {
          const times = await measure(stack, steps, join(scratch, `${files}`), files)
          figures.push(
            ...figuresOf(`${files.toLocaleString('en')} files, ${store}`, s3 ? 3 : 2, times),
          )
        }
        const value = peakMegabytes(stack.replica('tool-executor').child.pid)
        figures.push({
          measure: `The worker's peak memory, ${store}`,
          value,
          unit: 'MB',
          target: '< 500',
        })
      } finally {
        await Promise.all([stack.stop(), s3?.stop()])
      }
    }
    return figures
  } finally {
    if (!process.env.BENCH_DIR) await sh(`rm -rf ${scratch}`, tmpdir())
  }
}
