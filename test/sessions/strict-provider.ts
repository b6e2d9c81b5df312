import type { ServerResponse } from 'node:http'
import type { ModelRequest, Reply, Script } from '../fixture/model.ts'

function bytesIn(value: unknown): number {
  if (typeof value !== 'object' || value === null) return Buffer.byteLength(`${value ?? ''}`)
  return Object.entries(value).reduce((sum, [key, child]) => sum + key.length + bytesIn(child), 0)
}

/** Four bytes to a token, of every name and value in the tools and messages. */
const tokensOf = (body: any): number => Math.ceil(bytesIn([body.tools, body.messages]) / 4)

export const isSummary = (body: any): boolean => /^<transcript>/.test(body.messages.at(-1).content)

function isWellFormed(value: unknown): boolean {
  if (typeof value === 'string') return value.isWellFormed()
  return typeof value !== 'object' || value === null || Object.values(value).every(isWellFormed)
}

function isJsonObject(text: string): boolean {
  try {
    return JSON.parse(text).constructor === Object
  } catch {
    return false
  }
}

/** Why the strictest of the real providers would refuse this Chat Completions request. */
export function refusalOf(body: any, window: number): string | undefined {
  if (tokensOf(body) > window)
    return `This model's maximum context length is ${window} tokens, but you sent ${tokensOf(body)}`
  if (!isWellFormed(body)) return 'the body has a lone surrogate'
  const messages = body.messages.slice(body.messages[0].role === 'system' ? 1 : 0)
  if (messages[0]?.role !== 'user') return 'the first message must be a user message'
  if (messages.at(-1).role === 'assistant')
    return 'the last message must not be an assistant message'
  const ids = new Set<string>()
  let open: string[] = []
  for (const [
    index,
    { role, content, tool_calls: calls = [], tool_call_id, reasoning_content },
  ] of messages.entries()) {
    const at = `messages[${index}]`
    if (!['user', 'assistant', 'tool'].includes(role)) return `${at} has the role ${role}`
    if (role === 'tool' ? tool_call_id !== open.shift() : open.length > 0)
      return `${at} breaks the pairing of calls and results`
    if (calls.length === 0 && !/\S/.test(content ?? '')) return `${at} is empty`
    if (calls.length > 0 && reasoning_content !== `thinking of ${calls.length}`)
      return `${at} lacks its reasoning`
    for (const { id, function: call } of calls) {
      if (!id || ids.has(id)) return `${at} repeats a call's id`
      if (!/^[\w-]{1,64}$/.test(call.name) || !isJsonObject(call.arguments))
        return `${at} has a malformed call`
      ids.add(id)
    }
    if (role === 'assistant') open = calls.map(({ id }) => id)
  }
  return open.length > 0 ? 'the last calls have no results' : undefined
}

/** With `cut`, the stream ends before the reply does. */
export type StrictReply = Pick<Reply, 'text' | 'calls' | 'finish' | 'status' | 'hold'> & {
  cut?: boolean
}

async function stream(
  response: ServerResponse,
  { text, calls = [], finish, hold, cut }: StrictReply,
  tokens: number,
) {
  const frame = (delta: object, finish_reason?: string, usage?: object) =>
    response.write(
      `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }], usage })}\n\n`,
    )
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  frame({ role: 'assistant', reasoning_content: `thinking of ${calls.length}`, content: text })
  await hold
  for (const [index, { name, arguments: args }] of calls.entries()) {
    const call = { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) }
    frame({ tool_calls: [{ index, id: `same_${index}`, type: 'function', function: call }] })
  }
  if (!cut) frame({}, finish ?? 'stop', { prompt_tokens: tokens, completion_tokens: 5 })
  response.end(cut ? '' : 'data: [DONE]\n\n')
}

/** A script that refuses invalid requests and lists them in `refusals`. `reply` gets the rest. */
export function strictly(
  window: number,
  refusals: string[],
  reply: (request: ModelRequest) => StrictReply,
): Script {
  return async (request) => {
    const message = refusalOf(request.body, window)
    if (message) refusals.push(message)
    if (message) return { status: 400, error: { message } }
    const answer = reply(request)
    if (answer.status) return answer
    await stream(request.response, answer, tokensOf(request.body))
    return undefined
  }
}

/** A patch entry for the provider `strict`, whose models are named for their windows. */
export function strictProvider(...windows: number[]) {
  const models = Object.fromEntries(
    windows.map((contextWindow) => [contextWindow, { contextWindow }]),
  )
  const config = {
    baseUrl: '${OPENAI_BASE_URL}',
    reasoningReplay: 'reasoning_content',
    price: { input: 1, output: 2 },
    models,
  }
  return { id: 'strict', name: 'drover-harness/provider', config }
}
