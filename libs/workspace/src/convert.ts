/**
 * Converts untrusted documents, each in a short-lived process. A hostile one can take minutes and
 * gigabytes. A thread would not do, since its memory limit leaves out buffers.
 */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Readable, Writable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { FairSemaphore, ToolError, type ToolInvocation } from '@drover/plugin'

const CPU_SECONDS = 20
const MEMORY_MB = 640
const RESULT_MB = 24

/** The call that a conversion is for. */
export type Caller = Pick<ToolInvocation, 'tenant' | 'signal'>

/** The bytes of a document. */
export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>

/** A document to convert, and how. Its options and its result must be JSON. */
export interface Conversion<Library, Options, Result> {
  /** This function's source text runs in the other process, so it must use nothing around it. */
  run(library: Library, bytes: Buffer, options: Options): Result | Promise<Result>
  /** The path of the module to pass to `run`. */
  library: string
  options: Options
  /** The document. It is not read while the conversion waits for its turn. */
  chunks: Chunks
}

const processes = new FairSemaphore(4, { perTenant: 2 })

/** Runs on a thread of the child, so it works while the child is busy and after its parent dies. */
const WATCHDOG = `setInterval(() => {
  const { user, system } = process.cpuUsage()
  if (user + system > ${CPU_SECONDS}e6 || process.memoryUsage.rss() > ${MEMORY_MB} * 2 ** 20)
    process.kill(process.pid, 'SIGKILL')
}, 20)`

const programOf = (run: unknown): string => `
  new (require('node:worker_threads').Worker)(${JSON.stringify(WATCHDOG)}, { eval: true }).unref()
  const { library, options } = JSON.parse(process.env.CONVERSION)
  require('node:stream/consumers').buffer(process.stdin)
    .then((bytes) => (${run})(require(library), bytes, options))
    .then((result) => ({ result }), (error) => ({ error: String(error?.message).slice(0, 500) }))
    .then((outcome) => {
      const json = Buffer.from(JSON.stringify(outcome))
      if (json.length > ${RESULT_MB} * 2 ** 20) process.exit(1)
      require('node:fs').createWriteStream('', { fd: 3 }).end(json, () => process.exit())
    })`

/**
 * Runs a conversion, with tenants taking turns. Throws a ToolError: TOOL_FAILED with the message of
 * what `run` threw, or LIMIT_EXCEEDED.
 */
export async function convert<Library, Options, Result>(
  { run, library, options, chunks }: Conversion<Library, Options, Result>,
  { tenant, signal }: Caller,
): Promise<Result> {
  const release = await processes.acquire(tenant, { signal })
  const child = spawn(process.execPath, ['--input-type=commonjs', '--eval', programOf(run)], {
    env: { CONVERSION: JSON.stringify({ library, options }) },
    stdio: ['pipe', 'ignore', 'ignore', 'pipe'],
    signal,
    killSignal: 'SIGKILL',
  })
  try {
    const [[code], json] = await Promise.all([
      once(child, 'exit'),
      text(child.stdio[3] as Readable),
      pipeline(chunks, child.stdin as Writable),
    ])
    if (code !== 0)
      throw new ToolError(
        'LIMIT_EXCEEDED',
        `The document is too large or complex to convert in ${CPU_SECONDS} s and ${MEMORY_MB} MB.`,
      )
    const { result, error }: { result: Result; error?: string } = JSON.parse(json)
    if (error !== undefined)
      throw new ToolError('TOOL_FAILED', `The document could not be read: ${error}`)
    return result
  } finally {
    child.kill('SIGKILL')
    release()
  }
}
