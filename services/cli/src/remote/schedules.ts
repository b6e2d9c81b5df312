import type { Schedule } from '@drover/contracts/schedules'
import { tableOr } from '../format.ts'
import type { Remote } from './connect.ts'

interface SetOptions {
  cron?: string
  timezone?: string
  every?: number
  at?: string
  agent?: string
  session?: string
  queue?: boolean
}

function timingOf({ cron, timezone = 'UTC', everySeconds, at }: Schedule): string {
  return cron ? `${cron} (${timezone})` : (at ?? `every ${everySeconds} s`)
}

const nextOf = ({ pausedBy, next }: Schedule): string =>
  pausedBy ? `paused (${pausedBy})` : (next[0] ?? 'never')

export async function set(
  { drover, print }: Remote,
  { cron, timezone, every, at, agent, session, queue }: SetOptions,
  id: string,
  content: string,
): Promise<void> {
  const timing = { cron, timezone, everySeconds: every, at }
  const run = { agent, session, content }
  const schedule = await drover.schedules.set(id, {
    ...timing,
    run,
    overlap: queue ? 'queue' : 'skip',
  })
  print(schedule, `Next: ${nextOf(schedule)}`)
}

export async function list(
  { drover, print }: Remote,
  { owner }: { owner?: string },
): Promise<void> {
  const items = await drover.schedules.list({ owner })
  const rows = items.map((one) => [one.id, timingOf(one), nextOf(one), `${one.failures}`])
  const head = ['ID', 'WHEN', 'NEXT', 'FAILURES']
  print({ items }, tableOr('No schedules.', head, rows))
}

export async function runs(
  { drover, print }: Remote,
  { limit }: { limit: number },
  id: string,
): Promise<void> {
  const items = await drover.schedules.runs(id, { limit })
  const rows = items.map(({ scheduledAt, session = '-', reason = 'running', skipped, error }) => [
    scheduledAt,
    session,
    `${skipped ? 'skipped' : reason}${error ? `: ${error.message}` : ''}`,
  ])
  const head = ['SCHEDULED', 'SESSION', 'OUTCOME']
  print({ items }, tableOr('It has not fired yet.', head, rows))
}

export async function pause({ drover, print }: Remote, _: object, id: string): Promise<void> {
  print(await drover.schedules.pause(id), 'Paused.')
}

export async function resume({ drover, print }: Remote, _: object, id: string): Promise<void> {
  const schedule = await drover.schedules.resume(id)
  print(schedule, `Next: ${nextOf(schedule)}`)
}

export async function remove({ drover, print }: Remote, _: object, id: string): Promise<void> {
  await drover.schedules.delete(id)
  print({ id }, 'Deleted.')
}
