import { readdirSync, readFileSync } from 'node:fs'
import { totalmem } from 'node:os'

/** What the machine, or the worker's container, has. */
export function workerMegabytes(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / 2 ** 20
}

/** A process may end at any moment, and then has nothing to say. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

/** The process and its descendants, as /proc lists them. It stops soon after `limit`. */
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

/** Their threads, and the bytes that the kernel could not take back from them. */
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
