import { execFileSync } from 'node:child_process'
import type { Stack } from '../fixture/stack.ts'

/** The resident memory of all of the stack's services, in MB. */
export function serviceMemory({ replicas }: Stack): number {
  const pids = replicas.flatMap(({ alive, child }) => (alive ? [child.pid] : []))
  const kilobytes = execFileSync('ps', ['-o', 'rss=', '-p', pids.join(',')], { encoding: 'utf8' })
    .trim()
    .split(/\s+/)
  return kilobytes.reduce((sum, size) => sum + Number(size) / 1024, 0)
}

/** What the services hold after a full collection, in MB. It needs the plugin `live-heap.ts`. */
export async function liveMemory({ replicas }: Stack): Promise<number> {
  let bytes = 0
  for (const { url } of replicas)
    bytes += Number(/^live_bytes (\d+)/m.exec(await (await fetch(`${url}/metrics`)).text())![1])
  return bytes / 2 ** 20
}
