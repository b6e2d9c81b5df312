/**
 * The test's outside world, in a pod that is never disturbed: the scripted model, the record of
 * effects, and a caller of the API's Service that keeps its connections alive.
 */
import { EventEmitter, once } from 'node:events'
import { Agent, createServer, type IncomingMessage, request, type ServerResponse } from 'node:http'
import { buffer, json } from 'node:stream/consumers'

const effects: { id: string; pod: string }[] = []
const released = new Set<string>()
const releases = new EventEmitter().setMaxListeners(0)
const agent = new Agent({ keepAlive: true, scheduling: 'fifo' })

/** Makes the calls in the newest message that lists some, and then answers with the last result. */
function reply(messages: { role: string; content: string }[]) {
  const at = messages.findLastIndex(
    ({ role, content }) => role === 'user' && /^\[(\[|\])/.test(content),
  )
  const results = messages.slice(at).filter(({ role }) => role === 'tool')
  const call = JSON.parse(messages[at]!.content)[results.length]
  if (!call)
    return { delta: { content: results.at(-1)?.content ?? 'Hello' }, finish_reason: 'stop' }
  const fn = { name: call[0], arguments: JSON.stringify(call[1]) }
  const tool_calls = [{ index: 0, id: `call_${messages.length}`, type: 'function', function: fn }]
  return { delta: { tool_calls }, finish_reason: 'tool_calls' }
}

/** Passes a call on, once. A lost connection becomes a 599. */
async function relay(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
  const body = await buffer(incoming)
  const sent = request(`http://drover-api${incoming.url!.slice('/drover'.length)}`, {
    agent,
    method: incoming.method,
    headers: {
      authorization: `Bearer ${incoming.headers['x-key']}`,
      'content-type': 'application/json',
    },
  })
  sent.on('error', () => {}).end(body)
  const [answer] = await once(sent, 'response')
  const text = await buffer(answer)
  response.writeHead(answer.statusCode).end(text)
}

async function handle(incoming: IncomingMessage, response: ServerResponse): Promise<unknown> {
  if (incoming.url!.startsWith('/drover/')) return relay(incoming, response)
  if (incoming.method === 'GET') return response.end(JSON.stringify(effects))
  const body: any = await json(incoming)
  if (incoming.url === '/release') {
    for (const pod of body) released.add(pod)
    releases.emit('release')
  } else if (incoming.url === '/effects') {
    effects.push({ id: body.id, pod: body.pod })
    while (body.held && !released.has(body.pod)) await once(releases, 'release')
  } else {
    const usage = { prompt_tokens: JSON.stringify(body).length >> 2, completion_tokens: 1 }
    const chunk = { choices: [{ index: 0, ...reply(body.messages) }], usage }
    response.setHeader('content-type', 'text/event-stream')
    response.write(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`)
  }
  return response.end()
}

createServer({ keepAliveTimeout: 0 }, (incoming, response) => {
  handle(incoming, response).catch((error) => response.writeHead(599).end(String(error)))
}).listen(8000)
