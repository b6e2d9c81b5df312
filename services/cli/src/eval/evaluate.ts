/** Tries every session of an eval, a few at a time, and records each result in the journal. */
import { ApiError } from '@drover/client'
import { DroverError, messageOf } from '@drover/contracts/errors'
import type { Journal } from './journal.ts'
import type { SessionResult } from './results.ts'
import { deleteImport, importFile, nameOf, type Source } from './sources.ts'
import type { Meter, Spending } from './spending.ts'
import { type Setting, Trial } from './trial.ts'

export interface Evaluation extends Omit<Setting, 'assertMaySpend'> {
  sources: readonly Source[]
  journal: Journal
  spending: Spending
  concurrency: number
  onResult(result: SessionResult): void
}

/** Any other error would meet the next session too, so it stops the eval. */
function concernsOneSession(error: unknown): boolean {
  if (error instanceof ApiError) return [400, 404, 409, 413, 422, 500].includes(error.status)
  return error instanceof DroverError || (error instanceof Error && 'syscall' in error)
}

class Stop extends Error {}

/** Resolves with the reason why it stopped early, if it did. */
export async function evaluate(evaluation: Evaluation): Promise<string | undefined> {
  const { drover, agent, sources, journal, spending, concurrency, signal, onResult } = evaluation
  let failure: unknown
  function assertMaySpend(): void {
    if (failure) throw failure
    const reason = signal.aborted ? `it got ${signal.reason}` : spending.refusal
    if (reason) throw new Stop(reason)
  }

  async function attempt(source: Source, index: number, meter: Meter): Promise<void> {
    const key = `eval-${journal.id}-${index}`
    const session = 'file' in source ? key : source.session
    const result: SessionResult = { source: nameOf(source), turns: [], spent: meter.usage }
    try {
      assertMaySpend()
      if ('file' in source) await importFile(drover, source.file, { id: session, agent })
      result.turns = await new Trial({ ...evaluation, assertMaySpend }, session, key, meter).run()
    } catch (error) {
      if (!concernsOneSession(error)) throw error
      result.error = messageOf(error)
    }
    result.spent = meter.usage
    journal.record(index, result)
    onResult(result)
    if ('file' in source) await deleteImport(drover, session)
  }

  const running = new Set<Promise<void>>()
  for (const [index, source] of sources.entries()) {
    if (journal.has(index)) continue
    while (running.size >= concurrency || !spending.hasRoom) await Promise.race(running)
    if (failure) break
    const meter = spending.open()
    const task = attempt(source, index, meter)
      .catch((error: unknown) => {
        failure ??= error
      })
      .finally(() => {
        spending.settle(meter)
        running.delete(task)
      })
    running.add(task)
  }
  await Promise.all(running)
  if (failure === undefined) return undefined
  if (signal.aborted) return `it got ${signal.reason}`
  if (failure instanceof Stop || failure instanceof ApiError) return failure.message
  throw failure
}
