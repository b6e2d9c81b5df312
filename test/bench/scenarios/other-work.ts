import { once } from 'node:events'
import { createServer as createHttpServer } from 'node:http'
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net'
import { startServers } from '../../fixture/servers.ts'
import type { StackOptions } from '../../fixture/stack.ts'
import { type Figure, medianOf, THROUGHPUT, warmUp } from '../measure.ts'
import { type System, startBenchModel, startDrover } from '../systems.ts'

const TOOLS = `import { z } from 'drover-harness/plugin'
export const service = 'tool-executor'
export const inject = ['tools']
export function apply(ctx) {
  const tool = { description: 'Looks something up, by its name, in one of many systems. '.repeat(4), input: z.object({ text: z.string() }), idempotent: true }
  ctx.tools.register({ ...tool, name: 'large', execute: ({ text }) => Array.from({ length: 4000 }, (_, line) => text + ' line of output ' + line).join('\\n') })
  for (let index = 0; index < 49; index++) ctx.tools.register({ ...tool, name: 'lookup_' + index, execute: () => '' })
}`

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return (server.address() as AddressInfo).port
}

/** Holds what is sent to the server for a millisecond. */
function delayed(port: number): Server {
  return createServer({ noDelay: true }, (client) => {
    const server = connect({ port, host: '127.0.0.1', noDelay: true })
    client.on('data', (data) => setTimeout(() => server.write(data), 1))
    server.pipe(client)
    for (const socket of [client, server] as Socket[])
      socket.on('error', () => {}).on('close', () => [client.destroy(), server.destroy()])
  })
}

/** Work that the usual benchmark does not do. Its own figure, from the same stack, is the one to compare with. */
export default async function (): Promise<Figure[]> {
  const model = await startBenchModel()
  const figures: Figure[] = []
  const rate = async (system: System, measure: string, script = '', turns = 300) => {
    figures.push({
      measure: `Model requests: ${measure}`,
      value: await medianOf(3, system, { ...THROUGHPUT, turns, script }, 'requestsPerSecond'),
      unit: '/s',
    })
  }
  const on = async (options: StackOptions, measure: (system: System) => Promise<void>) => {
    const drover = await startDrover(model.url, options)
    await warmUp(drover)
      .then(() => measure(drover))
      .finally(drover.stop)
  }
  try {
    const agent = (id: string, allow: string[]) => ({
      id,
      name: 'drover-harness/agent',
      config: { tools: { allow } },
    })
    const patch = [
      {
        insert: [
          { id: 'more-tools', name: './tools.mjs' },
          agent('large', ['large']),
          agent('many', ['echo', 'lookup_*']),
        ],
      },
    ]
    await on({ patch, files: { 'tools.mjs': TOOLS } }, async (drover) => {
      await rate(drover, 'the usual work')
      await rate(drover, '100 KB results', 'tool=large', 64)
      await rate(drover, '20 parallel calls a step', 'calls=20', 64)
      await rate(drover, '50 tools', 'agent=many')
    })

    const collector = await listen(
      createHttpServer((request, response) => request.resume().on('end', () => response.end())),
    )
    await on({ env: { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector}` } }, (drover) =>
      rate(drover, 'tracing on'),
    )

    const servers = await startServers()
    const url = new URL(servers.postgres.url)
    url.port = `${await listen(delayed(Number(url.port)))}`
    await on({ servers, env: { DROVER_DATABASE_URL: url.href } }, (drover) =>
      rate(drover, '1 ms of delay to PostgreSQL'),
    )
    return figures
  } finally {
    await model.stop()
  }
}
