import { readFileSync } from 'node:fs'

/** The CPU time of a process and all its descendants, living or not, in clock ticks. */
export function ticksOf(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ')
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? []
  const own = stat.slice(11, 15).map(Number)
  try {
    return [...own, ...children.map(Number).map(ticksOf)].reduce((a, b) => a + b)
  } catch {
    // A child has just ended, and its time has passed to this process.
    return ticksOf(pid)
  }
}
