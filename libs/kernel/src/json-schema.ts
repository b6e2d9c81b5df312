/**
 * Callers' JSON Schemas. One can take for ever to compile or to apply, as a pattern that backtracks does,
 * so that work is done on other threads, against a clock. This file is also those threads' program.
 */
import { once } from 'node:events'
import { runInNewContext } from 'node:vm'
import { parentPort, Worker, workerData } from 'node:worker_threads'
import type { JsonObject } from '@drover/contracts/content'
import { DroverError, messageOf } from '@drover/contracts/errors'
import { FairSemaphore } from '@drover/kernel/fair-semaphore'

const MAX_SCHEMA_BYTES = 128 * 1024
const ROLE = 'drover json-schema'

interface Job {
  schema: string
  /** Absent if only the schema is to be checked. */
  subject?: { value: unknown }
  timeoutMs: number
}

type Finding = { kind: 'fits' | 'slow' } | { kind: 'misfit' | 'broken'; message: string }

/** One thread, started on first use. It does one job at a time, and tenants take turns. */
class Checker {
  readonly #timeoutMs: number
  readonly #turns = new FairSemaphore(1)
  #worker: Worker | undefined

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs
  }

  check(tenant: string, job: Omit<Job, 'timeoutMs'>): Promise<Finding> {
    return this.#turns.run(tenant, async () => {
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

/** Work that outlasts the first gets its full time on the second, where it holds up no ordinary schema. */
const CHECKERS = [new Checker(200), new Checker(3000)]

async function check(
  tenant: string,
  schema: JsonObject,
  subject?: Job['subject'],
): Promise<string | undefined> {
  const refuse = (why: string): DroverError =>
    new DroverError('INVALID_REQUEST', `outputSchema: ${why}`)
  const text = JSON.stringify(schema)
  if (text.length > MAX_SCHEMA_BYTES)
    throw refuse(`must not be larger than ${MAX_SCHEMA_BYTES} bytes`)
  for (const checker of CHECKERS) {
    const finding = await checker.check(tenant, { schema: text, subject })
    if (finding.kind === 'fits') return undefined
    if (finding.kind === 'misfit') return finding.message
    if (finding.kind === 'broken') throw refuse(finding.message)
  }
  throw refuse(
    'takes too long to apply. Look for a pattern that backtracks, or references that multiply',
  )
}

/** Throws INVALID_REQUEST, with the reason, unless the schema can be used. */
export async function checkSchema(schema: JsonObject, tenant: string): Promise<void> {
  await check(tenant, schema)
}

/** What is wrong with the value, in one line, or undefined if it fits. Throws if the schema cannot be applied. */
export function validateJson(
  schema: JsonObject,
  value: unknown,
  tenant: string,
): Promise<string | undefined> {
  return check(tenant, schema, { value })
}

async function serveJobs(): Promise<void> {
  const { faultsOf } = await import('./json-schema-drafts.ts')
  parentPort?.on('message', ({ schema, subject, timeoutMs }: Job) => {
    let finding: Finding
    try {
      const message: string | undefined = runInNewContext(
        'job()',
        { job: () => faultsOf(schema, subject) },
        { timeout: timeoutMs },
      )
      finding = message ? { kind: 'misfit', message } : { kind: 'fits' }
    } catch (error) {
      const isSlow = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
      finding = isSlow ? { kind: 'slow' } : { kind: 'broken', message: messageOf(error) }
    }
    parentPort?.postMessage(finding)
  })
}

if (workerData === ROLE) void serveJobs()
