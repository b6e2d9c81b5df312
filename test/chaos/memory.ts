import { execFileSync } from 'node:child_process'
import type { Process } from '../fixture/processes.ts'

/** Resident memory, in megabytes. */
export function megabytesOf({ child }: Process): number {
  return Math.round(
    Number(execFileSync('ps', ['-o', 'rss=', '-p', `${child.pid}`], { encoding: 'utf8' })) / 1024,
  )
}
