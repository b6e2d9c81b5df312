import { text } from 'node:stream/consumers'
import type { Context } from 'drover-harness/plugin'

export const service = 'llm-gateway'
export const inject = ['agents', 'parked']

/** Another protocol: a line for each command, on a service that is not `api`. */
export function apply(ctx: Context): void {
  const { agents, parked } = ctx

  async function obey(lines: string): Promise<unknown> {
    const caller = { tenant: 'default', principal: 'line' }
    let handle = agents.resume('none')
    let reply: unknown = 'ok'
    for (const line of lines.split('\n')) {
      const [command, rest = ''] = line.split(/ (.*)/)
      if (command === 'create') handle = await agents.create({ id: rest }, { caller })
      else if (command === 'resume') handle = agents.resume(rest, caller)
      else if (command === 'send' || command === 'steer' || command === 'inject')
        await handle[command](rest)
      else if (command === 'cancel' || command === 'whenIdle') await handle[command]()
      else if (command === 'dispose') await Promise.all([handle.whenIdle(), handle.dispose()])
      else if (command === 'parked') reply = await parked.list('shipment', { session: rest })
      else if (command === 'answer')
        await parked.answer(...(JSON.parse(rest) as Parameters<typeof parked.answer>))
    }
    return reply
  }

  ctx.on('service/request', (request, response) => {
    if (request.url !== '/lines') return false
    void text(request)
      .then(obey)
      .catch(({ name, code }) => ({ error: name === 'AbortError' ? name : code }))
      .then((reply) => response.end(JSON.stringify(reply)))
    return true
  })
}
