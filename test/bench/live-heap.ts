import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { SERVICES } from '@drover/contracts/ids'
import type { Context } from '@drover/plugin'

export const service = SERVICES

/** Adds to `/metrics` the bytes that the process still holds after a full collection. */
export function apply(ctx: Context): void {
  ctx.on('service/metrics', () => {
    setFlagsFromString('--expose-gc')
    // Buffers are freed a collection after their owners.
    runInNewContext('gc(); gc()')
    const { heapUsed, external } = process.memoryUsage()
    return `live_bytes ${heapUsed + external}\n`
  })
}
