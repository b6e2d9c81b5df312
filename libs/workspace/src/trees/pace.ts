import { setImmediate } from 'node:timers/promises'

const SLICE_MS = 4
let sliceEnd = 0

/**
 * Await it often in long, synchronous work. Once the current time slice is over, it lets the
 * thread's other work run, and throws if the signal has aborted.
 */
export function pace(signal: AbortSignal): Promise<void> | undefined {
  if (performance.now() < sliceEnd) return undefined
  return setImmediate().then(() => {
    signal.throwIfAborted()
    sliceEnd = performance.now() + SLICE_MS
  })
}
