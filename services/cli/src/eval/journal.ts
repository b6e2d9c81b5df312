import { hash, randomBytes } from 'node:crypto'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { DroverError } from '@drover/contracts/errors'
import { droverHome, isRunning, privateFolder, readState, writeState } from '../home.ts'
import type { SessionResult } from './results.ts'
import type { Source } from './sources.ts'

interface Plan {
  id: string
  pid: number
  sources?: Source[]
}

/**
 * An unfinished eval on disk: the sessions that it chose, and a file for each one's result. The
 * same command resumes from it, and the reports read it one session at a time.
 */
export class Journal {
  readonly #name: string
  readonly #folder: string
  readonly #plan: Plan

  /** Evals with equal `inputs` share a journal. */
  constructor(inputs: unknown, { restart }: { restart?: boolean }) {
    this.#name = join('evals', hash('sha256', JSON.stringify(inputs)).slice(0, 32))
    this.#folder = join(droverHome(), this.#name)
    if (restart) this.remove()
    const last = readState<Plan>(join(this.#folder, 'plan.json'))
    if (last && last.pid !== process.pid && isRunning(last))
      throw new DroverError(
        'CONFLICT',
        `process ${last.pid} is running the same eval. If it is not, add --restart`,
      )
    this.#plan = { id: randomBytes(8).toString('hex'), ...last, pid: process.pid }
  }

  /** Stays the same when the eval resumes. */
  get id(): string {
    return this.#plan.id
  }

  /** Calls `choose` only once, so that a resumed eval keeps its sessions. */
  async sources(choose: () => Promise<Source[]>): Promise<Source[]> {
    this.#plan.sources ??= await choose()
    writeState(join(privateFolder(this.#name), 'plan.json'), this.#plan)
    return this.#plan.sources
  }

  has(index: number): boolean {
    return existsSync(this.#fileOf(index))
  }

  record(index: number, result: SessionResult): void {
    writeState(this.#fileOf(index), result)
  }

  /** The results so far, in the order of the sources. */
  *results(): Generator<SessionResult> {
    for (const index of this.#plan.sources?.keys() ?? []) {
      const result = readState<SessionResult>(this.#fileOf(index))
      if (result) yield result
    }
  }

  remove(): void {
    rmSync(this.#folder, { recursive: true, force: true })
  }

  #fileOf(index: number): string {
    return join(this.#folder, `${index}.json`)
  }
}
