/** What must be true of schedules and sleeps once faults have stopped. It shares no code with Drover. */
import type { Evidence, Violation } from './invariants.ts'

/** A schedule with an interval, which has been paused. */
export interface Fired {
  id: string
  everyMs: number
  /** The first of the times that it showed when it was made. */
  first: string
  /** It must have gone on firing up to this time. */
  until: string
  /** Its whole history, oldest first. */
  firings: readonly { scheduledAt: string; firedAt: string; run?: string; skipped?: boolean }[]
}

/** Each schedule's runs have its id as their content. */
export function checkSchedule(logs: Evidence['logs'], schedule: Fired): Violation[] {
  const { id, everyMs, first, until, firings } = schedule
  const faults: string[] = []
  let due = Date.parse(first)
  for (const { scheduledAt, firedAt, run, skipped } of firings) {
    const [scheduled, fired] = [Date.parse(scheduledAt), Date.parse(firedAt)]
    if (scheduled !== due) faults.push(`fired for ${scheduledAt}, and was due at ${due}`)
    if (!run === !skipped) faults.push(`neither ran nor skipped ${scheduledAt}`)
    // A late firing stands for the times that passed meanwhile.
    for (due = scheduled + everyMs; due <= fired; ) due += everyMs
  }
  if (due <= Date.parse(until)) faults.push(`stopped firing before ${until}`)

  const listed = firings.flatMap(({ run }) => run ?? [])
  const logged = [...logs.values()]
    .flat()
    .flatMap(({ type, data }) => (type === 'inbox/added' && data.content === id ? data.run : []))
  if (listed.length === 0) faults.push('started no run')
  for (const run of new Set([...listed, ...logged])) {
    const counts = [listed, logged].map((runs) => runs.filter((one) => one === run).length)
    if (counts.some((count) => count !== 1))
      faults.push(`lists ${run} ${counts[0]} times, and the logs have it ${counts[1]} times`)
  }
  return faults.map((fault) => ({ invariant: 'timers', message: `the schedule ${id} ${fault}` }))
}

/** A sleep wakes once, and not early, unless its session was steered or cancelled. */
export function checkSleeps(logs: Evidence['logs']): Violation[] {
  return [...logs].flatMap(([session, log]) => {
    const isInterrupted = log.some(
      ({ type, data }) => type === 'cancel/requested' || data.mode === 'steer',
    )
    const sleeps = log.filter(({ type, data }) => type === 'tool/parked' && data.kind === 'sleep')
    return sleeps.flatMap(({ data: { callId, detail } }): Violation | [] => {
      const wakes = log.filter(
        ({ type, data }) => type === 'tool/answered' && data.callId === callId,
      )
      const times = wakes.map(({ time }) => time as string)
      if (times.length <= 1 && (isInterrupted || (times[0] ?? '') >= detail.until)) return []
      const message = `the sleep ${callId} until ${detail.until} woke at [${times}]`
      return { invariant: 'timers', session, message }
    })
  })
}
