import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { parseJson, stringifyJson } from '@drover/contracts/json'
import { chatWriter, responsesWriter } from './wire.ts'

/** What the scripted model answers to one request. */
export interface Reply {
  /** The text of the reply. */
  text?: string
  /** Reasoning text, sent before `text`. */
  reasoning?: string
  /** Tool calls. String arguments are sent unchanged, and others are encoded as JSON. */
  calls?: { name: string; arguments: unknown }[]
  /** The `finish_reason`. Default: `tool_calls` if there are calls, otherwise `stop`. */
  finish?: string
  /**
   * Keeps the stream open after `text` until this resolves. A string result is sent as more text.
   */
  hold?: Promise<unknown>
  /** Answers with this HTTP error status instead of a stream. */
  status?: number
  /** Headers of the error response. Used only with `status`. */
  headers?: Record<string, string>
  /** The `error` field of the error response's body. Used only with `status`. */
  error?: object
}

type WireContent = string | { text?: string }[] | null | undefined

type WireItem = { type?: string; role?: string; content?: WireContent; output?: WireContent }

/** One request that the scripted model received. */
export interface ScriptedRequest {
  /** The request's body. Over Responses it has `input` in place of `messages`, and flat `tools`. */
  body: {
    model: string
    messages: { role: string; content?: WireContent }[]
    input?: WireItem[]
    tools?: { function: { name: string; description: string; parameters: unknown } }[]
    [parameter: string]: unknown
  }
  /** The request's HTTP headers. */
  headers: IncomingHttpHeaders
  /** The text of the newest user message. */
  prompt: string
  /** The tool results since the newest user message. */
  results: string[]
  /** The raw HTTP response. A script that writes to it must return undefined. */
  response: ServerResponse
}

/** Decides the model's reply to a request. A string is short for `{ text }`. */
export type Script = (
  request: ScriptedRequest,
) => Reply | string | undefined | Promise<Reply | string | undefined>

/** A running model server whose replies come from a script. */
export interface ScriptedModel {
  /**
   * The current script, which a test may replace. If it throws, the request fails with its message.
   */
  script: Script
  /** Every request so far, oldest first. */
  requests: ScriptedRequest[]
  /** The server's base URL, for OPENAI_BASE_URL. */
  url: string
  /** Stops the server and closes its connections. */
  stop(): void
}

function textOf(content: WireContent): string {
  return typeof content === 'string'
    ? content
    : (content ?? []).map((part) => part.text ?? '').join('')
}

/**
 * The default script. It makes the tool calls in a message that `play` built. To any other message
 * it replies "You said: ...".
 */
export const obey: Script = ({ prompt, results }) => {
  if (!prompt.startsWith('play ')) return `You said: ${prompt}`
  let done = 0
  for (const calls of parseJson<NonNullable<Reply['calls']>[]>(prompt.slice(5))) {
    if (done === results.length) return { calls }
    done += calls.length
  }
  return results.join('\n') || 'Done.'
}

type Call = [name: string, args?: unknown]

/**
 * Builds a user message that tells `obey` to make these tool calls, and then to reply with their
 * results. Each argument is one step: a call, or a list of parallel calls.
 *
 * @example
 * await drover.client.run({ content: play(['bash', { command: 'ls' }]) })
 */
export function play(...steps: (Call | Call[])[]): string {
  const calls = (step: Call | Call[]): Call[] =>
    typeof step[0] === 'string' ? [step as Call] : (step as Call[])
  return `play ${stringifyJson(steps.map((step) => calls(step).map(([name, args = {}]) => ({ name, arguments: args }))))}`
}

async function send(
  response: ServerResponse,
  reply: Reply,
  writerFor: typeof chatWriter,
): Promise<void> {
  if (reply.status) {
    const error = reply.error ?? { message: 'scripted failure' }
    response
      .writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers })
      .end(JSON.stringify({ error }))
    return
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  const write = writerFor(response)
  if (reply.reasoning) write.reasoning(reply.reasoning)
  if (reply.text) write.text(reply.text)
  const more = await reply.hold
  if (typeof more === 'string') write.text(more)
  for (const { name, arguments: args } of reply.calls ?? [])
    write.call(name, typeof args === 'string' ? args : stringifyJson(args))
  write.end(reply.finish ?? (reply.calls?.length ? 'tool_calls' : 'stop'))
}

/**
 * Starts a server on loopback that replies as the script says. It speaks Chat Completions and
 * Responses.
 */
export async function startModel(script: Script = obey): Promise<ScriptedModel> {
  const model: ScriptedModel = {
    script,
    requests: [],
    url: '',
    stop: () => server.close().closeAllConnections(),
  }
  const server = createServer({ keepAliveTimeout: 120_000 }, async (incoming, response) => {
    const body = (await json(incoming).catch(() => undefined)) as
      | ScriptedRequest['body']
      | undefined
    if (!body) return
    const history: WireItem[] = body.input ?? body.messages
    const at = history.findLastIndex(({ role }) => role === 'user')
    const results = history
      .slice(at + 1)
      .filter(({ role, type }) => role === 'tool' || type === 'function_call_output')
      .map(({ content, output }) => textOf(content ?? output))
    const request = {
      body,
      headers: incoming.headers,
      prompt: textOf(history[at]?.content),
      results,
      response,
    }
    model.requests.push(request)
    const reply = await Promise.try(model.script, request).catch(
      (error: unknown): Reply => ({
        status: 400,
        error: { message: `the script threw: ${error}` },
      }),
    )
    if (reply !== undefined)
      await send(
        response,
        typeof reply === 'string' ? { text: reply } : reply,
        body.input ? responsesWriter : chatWriter,
      )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  model.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`
  return model
}
