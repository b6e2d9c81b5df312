import { setTimeout as sleep } from 'node:timers/promises'
import type { Stack } from '../fixture/stack.ts'
import type { Callers } from './callers.ts'
import type { Fired } from './timers.ts'

const EVERY_SECONDS = 2

export type Started = Pick<Fired, 'id' | 'everyMs' | 'first'>

/** Makes the schedules that fire for as long as the faults go on. */
export function startSchedules(callers: Callers): Promise<Started[]> {
  return Promise.all(
    ['skip', 'queue'].map(async (overlap) => {
      const id = `schedule-${overlap}`
      const body = { everySeconds: EVERY_SECONDS, overlap, run: { agent: 'busy', content: id } }
      const { next } = await callers.ask('PUT', `/v1/schedules/${id}`, body)
      return { id, everyMs: EVERY_SECONDS * 1000, first: next[0] }
    }),
  )
}

/** Lets each schedule catch up with the present, pauses it, and reads its history once it is still. */
export async function stopSchedules(
  stack: Stack,
  callers: Callers,
  schedules: readonly Started[],
  deadline: number,
): Promise<Fired[]> {
  const until = new Date().toISOString()
  async function waitFor(holds: () => Promise<boolean>) {
    while (!(await holds()) && Date.now() < deadline) await sleep(100)
  }
  for (const { id } of schedules) {
    await waitFor(async () => (await callers.ask('GET', `/v1/schedules/${id}`)).next[0] > until)
    await callers.ask('POST', `/v1/schedules/${id}/pause`)
  }
  const busy = `select from schedules where state::json ->> 'active' <> '[]'`
  await waitFor(async () => (await stack.query(busy)).length === 0)
  // The sessions come from the logs, so that a run which no history lists is found too.
  const started = await stack.query(
    `select distinct id from sessions join events on session = uid
     where type = 'inbox/added' and data like '%"schedule-%'`,
  )
  for (const { id } of started) callers.sessions.add(id)

  return Promise.all(
    schedules.map(async (schedule) => {
      const firings: Fired['firings'][number][] = []
      for (let query: string | undefined = ''; query !== undefined; ) {
        const page = await callers.ask('GET', `/v1/schedules/${schedule.id}/runs${query}`)
        firings.push(...page.items)
        query = page.next ? `?after=${page.next}` : undefined
      }
      return { ...schedule, until, firings: firings.reverse() }
    }),
  )
}
