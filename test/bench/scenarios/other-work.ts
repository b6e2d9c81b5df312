import { once } from 'node:events'
import { createServer as createHttpServer } from 'node:http'
import type { AddressInfo, Server } from 'node:net'
import type { StackOptions } from '../../fixture/stack.ts'
import { type Figure, medianOf, THROUGHPUT, warmUp } from '../measure.ts'
import { type System, startBenchModel, startDrover } from '../systems.ts'

const TOOLS = `import { z } from 'drover-harness/plugin'
export const service = 'tool-executor'
export const inject = ['tools']
export function apply(ctx) {
  const tool = { description: 'Looks something up, by its name, in one of many systems. '.repeat(4), input: z.object({ text: z.string() }), idempotent: true }
  for (let index = 0; index < 49; index++) ctx.tools.register({ ...tool, name: 'lookup_' + index, execute: () => '' })
}`

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return (server.address() as AddressInfo).port
}

/** Work that the usual benchmark does not do. Its own figure, from the same stack, is the one to compare with. */
export default async function (): Promise<Figure[]> {
  const model = await startBenchModel()
  const figures: Figure[] = []
  const rate = async (system: System, measure: string, script = '') => {
    figures.push({
      measure: `Model requests: ${measure}`,
      value: await medianOf(3, system, { ...THROUGHPUT, script }, 'requestsPerSecond'),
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
        insert: [{ id: 'more-tools', name: './tools.mjs' }, agent('many', ['echo', 'lookup_*'])],
      },
    ]
    await on({ patch, files: { 'tools.mjs': TOOLS } }, async (drover) => {
      await rate(drover, 'the usual work')
      await rate(drover, '50 tools', 'agent=many')
    })

    const collector = await listen(
      createHttpServer((request, response) => request.resume().on('end', () => response.end())),
    )
    await on({ env: { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector}` } }, (drover) =>
      rate(drover, 'tracing on'),
    )
    return figures
  } finally {
    await model.stop()
  }
}
