import { readdirSync, readFileSync } from 'node:fs'
import { totalmem } from 'node:os'

/** The memory of the machine, or of the worker's container if that is less. */
export function workerMegabytes(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / 2 ** 20
}

/** Ignores errors, since a process may exit at any moment. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

/** The process and its descendants, from /proc. The listing stops soon after `limit` processes. */
export function processTree(root: number, limit: number): number[] {
  const pids = [root]
  for (const pid of pids) {
    if (pids.length > limit) break
    for (const thread of orNothing(() => readdirSync(`/proc/${pid}/task`)) ?? []) {
      const children = orNothing(() =>
        readFileSync(`/proc/${pid}/task/${thread}/children`, 'latin1'),
      )
      for (const child of children?.match(/\d+/g) ?? []) pids.push(Number(child))
    }
  }
  return pids
}

/** The processes' total threads, and their total memory that the kernel cannot reclaim. */
export function usageOf(pids: readonly number[]): { bytes: number; threads: number } {
  const status = pids
    .map((pid) => orNothing(() => readFileSync(`/proc/${pid}/status`, 'latin1')))
    .join('')
  const sum = (fields: RegExp): number =>
    [...status.matchAll(fields)].reduce((total, [, value]) => total + Number(value), 0)
  return {
    bytes: 1024 * sum(/^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)/gm),
    threads: sum(/^Threads:\s*(\d+)/gm),
  }
}

export function signalAll(pids: readonly number[], signal: NodeJS.Signals): void {
  for (const pid of pids) orNothing(() => process.kill(pid, signal))
}
