/**
 * Validates against untrusted JSON Schemas. A schema can take unbounded time to compile or apply,
 * for example with a pattern that backtracks. So the work runs on worker threads, with a timeout.
 * This file is also the entry point of those threads.
 */
import { once } from 'node:events'
import { runInNewContext } from 'node:vm'
import { parentPort, Worker, workerData } from 'node:worker_threads'
import type { JsonObject } from '@drover/contracts/content'
import { DroverError, messageOf } from '@drover/contracts/errors'
import { FairSemaphore } from '@drover/kernel/fair-semaphore'
import type { ToolInput } from './json-schema-input.ts'

const MAX_SCHEMA_BYTES = 128 * 1024
const ROLE = 'drover json-schema'

interface Job {
  schema: string
  /** Absent if only the schema is to be checked. */
  subject?: { value: unknown }
  timeoutMs: number
}

type Finding = { kind: 'valid' | 'slow' } | { kind: 'invalid' | 'broken'; message: string }

/** One worker thread, started on first use. It runs one job at a time, fairly between tenants. */
class Checker {
  readonly #timeoutMs: number
  readonly #queue = new FairSemaphore(1)
  #worker: Worker | undefined

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs
  }

  check(tenant: string, job: Omit<Job, 'timeoutMs'>): Promise<Finding> {
    return this.#queue.run(tenant, async () => {
      this.#worker ??= new Worker(import.meta.filename, {
        workerData: ROLE,
        execArgv: [],
        resourceLimits: { maxOldGenerationSizeMb: 256 },
      })
      const worker = this.#worker
      worker.ref()
      worker.postMessage({ ...job, timeoutMs: this.#timeoutMs })
      try {
        const [finding] = await once(worker, 'message')
        return finding
      } catch (error) {
        this.#worker = undefined
        return { kind: 'broken', message: messageOf(error) }
      } finally {
        worker.unref()
      }
    })
  }
}

/**
 * A job that times out on the first thread is retried on the second, so it delays no ordinary job.
 */
const CHECKERS = [new Checker(200), new Checker(3000)]

async function check(
  tenant: string,
  schema: JsonObject,
  name: string,
  subject?: Job['subject'],
): Promise<string | undefined> {
  const refuse = (why: string): DroverError => new DroverError('INVALID_REQUEST', `${name}: ${why}`)
  const text = JSON.stringify(schema)
  if (text.length > MAX_SCHEMA_BYTES)
    throw refuse(`must not be larger than ${MAX_SCHEMA_BYTES} bytes`)
  for (const checker of CHECKERS) {
    const finding = await checker.check(tenant, { schema: text, subject })
    if (finding.kind === 'valid') return undefined
    if (finding.kind === 'invalid') return finding.message
    if (finding.kind === 'broken') throw refuse(finding.message)
  }
  throw refuse(
    'takes too long to apply. Look for a pattern that backtracks, or references that multiply',
  )
}

/**
 * Checks an untrusted JSON Schema, such as a run's `outputSchema`. Throws INVALID_REQUEST if it is
 * invalid, larger than 128 KB or too slow to compile. The error calls the schema `name`.
 */
export async function checkSchema(
  schema: JsonObject,
  tenant: string,
  name = 'outputSchema',
): Promise<void> {
  await check(tenant, schema, name)
}

/**
 * Validates a value against an untrusted JSON Schema, on another thread. Returns the errors in one
 * line, or undefined if the value is valid. Throws INVALID_REQUEST if the schema is invalid, or
 * takes more than 3 seconds to apply.
 */
export function validateJson(
  schema: JsonObject,
  value: unknown,
  tenant: string,
  name = 'outputSchema',
): Promise<string | undefined> {
  return check(tenant, schema, name, { value })
}

/**
 * The `input` and `inputSchema` of a tool whose arguments a JSON Schema describes. It reads every
 * draft and OpenAPI's dialect, and leaves out a rule that it cannot apply. Arguments are checked on
 * the calling thread, so use it only for schemas from a source that the operator trusts.
 *
 * @example
 * ctx.tools.register({ name, description, ...(await toolInputOf(schema)), execute })
 */
export async function toolInputOf(schema: JsonObject): Promise<ToolInput> {
  const { readToolInput } = await import('./json-schema-input.ts')
  return readToolInput(schema)
}

async function serveJobs(): Promise<void> {
  const { errorsOf } = await import('./json-schema-drafts.ts')
  parentPort?.on('message', ({ schema, subject, timeoutMs }: Job) => {
    let finding: Finding
    try {
      const message: string | undefined = runInNewContext(
        'job()',
        { job: () => errorsOf(schema, subject) },
        { timeout: timeoutMs },
      )
      finding = message ? { kind: 'invalid', message } : { kind: 'valid' }
    } catch (error) {
      const isSlow = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
      finding = isSlow ? { kind: 'slow' } : { kind: 'broken', message: messageOf(error) }
    }
    parentPort?.postMessage(finding)
  })
}

if (workerData === ROLE) void serveJobs()
