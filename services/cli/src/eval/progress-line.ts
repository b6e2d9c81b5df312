import type { Spending } from './spending.ts'
import { costOf } from './text-report.ts'

/** Shows progress on stderr until `finish`. A terminal has one line that is redrawn. */
export class ProgressLine {
  done = 0
  #failed = 0
  readonly #total: number
  readonly #spending: Spending
  readonly #timer = setInterval(() => this.#show(), process.stderr.isTTY ? 200 : 5000)

  constructor(total: number, spending: Spending) {
    this.#total = total
    this.#spending = spending
  }

  count(hasPassed: boolean): void {
    this.done++
    if (!hasPassed) this.#failed++
  }

  #show(): void {
    const cost = costOf(this.#spending.usage)
    const line = `${this.done} of ${this.#total} sessions, ${this.#failed} failed, cost so far: ${cost}`
    process.stderr.write(process.stderr.isTTY ? `\r${line}\x1b[K` : `${line}\n`)
  }

  finish(): void {
    clearInterval(this.#timer)
    this.#show()
    if (process.stderr.isTTY) process.stderr.write('\n')
  }
}
