import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { until } from './kubernetes.ts'

/** A tool's name and arguments. The scripted model makes a turn's calls in order, one a step. */
export type Call = [tool: string, arguments: object]

export const bash = (command: string, more = {}): Call => ['bash', { command, ...more }]

/** Calls Drover's API from inside the cluster, through the witness. */
export class Caller {
  key = ''
  calls = 0
  /** Each call that got a 5xx or lost its connection, even if a repeat of it then worked. */
  readonly failures: string[] = []
  readonly #witness: string

  constructor(witness: string) {
    this.#witness = witness
  }

  /** Makes one attempt. Resolves with the body, or with undefined after a failure. */
  async attempt(
    method: string,
    path: string,
    body?: object,
  ): Promise<{ text: string } | undefined> {
    const response = await fetch(`${this.#witness}/drover${path}`, {
      method,
      headers: { 'x-key': this.key },
      body: JSON.stringify(body),
    })
    const text = await response.text()
    const summary = `${method} ${path}: ${response.status} ${text}`
    this.calls++
    if (response.status >= 500) return void this.failures.push(summary)
    assert.ok(response.ok, summary)
    return { text }
  }

  /** Repeats a call until it is answered, as the SDK does. */
  async text(method: string, path: string, body?: object): Promise<string> {
    return (await until(`${method} ${path}`, () => this.attempt(method, path, body))).text
  }

  /** Runs a turn to its end, which must be a normal one. */
  async run(session: string, ...calls: Call[]): Promise<string> {
    const request = { id: randomUUID(), session, content: JSON.stringify(calls) }
    const outcome = JSON.parse(await this.text('POST', '/v1/runs', request))
    assert.equal(outcome.reason, 'completed', JSON.stringify(outcome))
    return outcome.text
  }

  async events(session: string, type?: string): Promise<any[]> {
    const events: any[] = []
    for (let after = 0; after !== null; ) {
      const page = JSON.parse(
        await this.text('GET', `/v1/sessions/${session}/events?after=${after}`),
      )
      events.push(...page.items)
      after = page.next
    }
    return events.filter((event) => !type || event.type === type)
  }

  file(session: string, path: string): Promise<string> {
    return this.text('GET', `/v1/sessions/${session}/files/${path}`)
  }

  /** Every call of `record` that the witness has had. */
  async effects(): Promise<{ id: string; pod: string }[]> {
    return (await fetch(`${this.#witness}/effects`)).json()
  }

  /** Lets the held calls of `record` on these pods return, now and later. */
  async release(...pods: string[]): Promise<void> {
    await fetch(`${this.#witness}/release`, { method: 'POST', body: JSON.stringify(pods) })
  }
}
