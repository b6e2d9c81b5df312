import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { SERVICES } from '@drover/contracts/ids'
import { obey } from '../fixture/model.ts'
import { startNatsCluster } from '../fixture/nats.ts'
import { type Server, startServers } from '../fixture/servers.ts'
import { APART, type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

export const UNSAFE = ['effect', 'parallel_effect']
export const TOOLS = ['echo', 'idempotent_effect', ...UNSAFE]

/** A tool lingers after its effect, which is when a fault hurts most. */
const LINGER = `
import { setTimeout as sleep } from 'node:timers/promises'
export const service = 'tool-executor'
export function apply(ctx) {
  ctx.on('tools/execute', async (call, next) => {
    const output = await next()
    await sleep(Math.random() ** 4 * 400)
    return output
  })
}`

export interface Deployment {
  stack: Stack
  /** One server, or the three nodes of a cluster. */
  nats: Server[]
  natsUrl: string
  stop(): Promise<void>
}

/** Two replicas of every service. With `together`, they are two processes instead of ten. */
export async function deploy({ cluster = false, together = false, patch = [] as object[] }): Promise<Deployment> {
  const dir = mkdtempSync(join(tmpdir(), 'drover-cluster-'))
  const [servers, nodes] = await Promise.all([startServers(), cluster ? startNatsCluster(dir) : undefined])
  if (nodes) await servers.nats.stop()
  const nats = nodes ?? [servers.nats]
  const natsUrl = nats.map(({ url }) => url).join()
  const agent = (id: string, ask: string[]) => ({ id, name: 'drover-harness/agent', config: { tools: { allow: TOOLS, ask } } })
  const stack: Stack = await startStack({
    servers,
    env: { DROVER_NATS_URL: natsUrl },
    processes: together ? [SERVICES, SERVICES] : [...APART, ...APART],
    files: { 'linger.mjs': LINGER },
    patch: [
      TEST_TOOLS,
      { insert: [{ id: 'linger', name: './linger.mjs' }, agent('busy', []), agent('careful', ['effect'])] },
      ...patch,
    ],
    async script(request) {
      stack.model.requests.length = 0
      const reply = await obey(request)
      return { text: 'Working.', ...(typeof reply === 'string' ? { text: reply } : reply), hold: sleep(Math.random() ** 4 * 400) }
    },
  })
  return {
    stack,
    nats,
    natsUrl,
    async stop() {
      await Promise.all([stack.stop(), ...nats.map((node) => node.stop())])
      rmSync(dir, { recursive: true, force: true })
    },
  }
}
