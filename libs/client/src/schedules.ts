import type {
  Firing,
  Schedule,
  ScheduleRequest,
  Timing,
  TimingPreview,
} from '@drover/contracts/schedules'
import type { RequestOptions, Transport } from './transport.ts'

const pathOf = (id: string): string => `/v1/schedules/${encodeURIComponent(id)}`

/**
 * Runs that start by themselves, and act for the client that set them.
 *
 * @example
 * const run = { agent: 'reporter', content: 'Write the daily report.' }
 * await drover.schedules.set('report', { cron: '0 9 * * mon-fri', timezone: 'Europe/Berlin', run })
 */
export class Schedules {
  readonly #transport: Transport

  constructor(transport: Transport) {
    this.#transport = transport
  }

  /** Creates a schedule, or replaces it and keeps its history. */
  set(id: string, schedule: ScheduleRequest, options?: RequestOptions): Promise<Schedule> {
    return this.#transport.json('PUT', pathOf(id), { ...options, json: schedule })
  }

  /** Returns the first times of a timing, five at most, or rejects as `set` would. It stores nothing. */
  async preview(timing: Timing, options?: RequestOptions): Promise<string[]> {
    const request = { ...options, json: timing }
    return (await this.#transport.json<TimingPreview>('POST', pathOf('preview'), request)).next
  }

  /** Returns a schedule, with its coming times. */
  get(id: string, options?: RequestOptions): Promise<Schedule> {
    return this.#transport.json('GET', pathOf(id), options)
  }

  /** Lists the schedules. An API key also sees those of its end users. */
  list({ owner, ...options }: RequestOptions & { owner?: string } = {}): Promise<Schedule[]> {
    return this.#transport.all('/v1/schedules', { ...options, query: { owner } })
  }

  /** Lists a schedule's firings and skips, newest first: all that are kept, or the first `limit`. */
  runs(
    id: string,
    { limit, ...options }: RequestOptions & { limit?: number } = {},
  ): Promise<Firing[]> {
    return this.#transport.all(`${pathOf(id)}/runs`, options, limit)
  }

  /** Stops a schedule from firing. A run that has started goes on. */
  pause(id: string, options?: RequestOptions): Promise<Schedule> {
    return this.#transport.json('POST', `${pathOf(id)}/pause`, options)
  }

  /** Lets a schedule fire again, from now on. It still acts for its maker. */
  resume(id: string, options?: RequestOptions): Promise<Schedule> {
    return this.#transport.json('POST', `${pathOf(id)}/resume`, options)
  }

  /** Deletes a schedule and its history. Its sessions stay. */
  delete(id: string, options?: RequestOptions): Promise<void> {
    return this.#transport.json('DELETE', pathOf(id), options)
  }
}
