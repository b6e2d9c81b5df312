import { textOf } from '@drover/contracts/content'
import type { EventData, SessionEvent } from '@drover/contracts/events'
import type { ServiceName } from '@drover/contracts/ids'
import type { RequestHeader, Usage } from '@drover/contracts/llm'
import { agentNameOf, type SessionInfo } from '@drover/contracts/sessions'
import { spanIdOf } from '@drover/session/trace'

type Attributes = Record<string, string | number | string[] | undefined>

/** A finished span, before it is converted to OTLP. */
export interface Span {
  id: string
  /** Absent on the turn's own span. */
  parent?: string
  /** The service that did the work. */
  service: ServiceName
  name: string
  start: string
  end: string
  attributes: Attributes
}

const FINISH_REASONS = { stop: 'stop', 'max-tokens': 'length', 'content-filter': 'content_filter' }

/** The built-in providers that the conventions know by another name. */
const PROVIDERS = new Map([
  ['azure', 'azure.ai.openai'],
  ['bedrock', 'aws.bedrock'],
  ['gemini', 'gcp.gemini'],
  ['mistral', 'mistral_ai'],
  ['vertex', 'gcp.vertex_ai'],
  ['xai', 'x_ai'],
])

function finishReasonOf({ finish, toolCalls }: EventData<'assistant/message'>): string | undefined {
  return toolCalls.length > 0 ? 'tool_call' : finish && FINISH_REASONS[finish]
}

function usageOf(usage: Usage | undefined): Attributes {
  return {
    'gen_ai.usage.input_tokens': usage?.inputTokens,
    'gen_ai.usage.output_tokens': usage?.outputTokens,
    'gen_ai.usage.cache_read.input_tokens': usage?.cachedInputTokens,
    // The conventions' published packages have the first name, and their newest text the second.
    'gen_ai.usage.cache_creation.input_tokens': usage?.cacheWriteTokens,
    'gen_ai.usage.cache_write.input_tokens': usage?.cacheWriteTokens,
    'gen_ai.usage.reasoning.output_tokens': usage?.reasoningTokens,
    'drover.cost_usd': usage?.cost,
  }
}

function requestOf(header: RequestHeader | undefined): Attributes {
  const provider = header?.route.provider
  return {
    'gen_ai.provider.name': provider && (PROVIDERS.get(provider) ?? provider),
    'drover.provider': provider,
    'gen_ai.request.model': header?.route.model,
    'gen_ai.request.max_tokens': header?.params.maxTokens,
    'gen_ai.request.temperature': header?.params.temperature,
  }
}

const message = (role: string, content: string) => ({ role, parts: [{ type: 'text', content }] })

const answer = (reply: EventData<'assistant/message'>) => ({
  ...message('assistant', reply.text),
  finish_reason: finishReasonOf(reply) ?? 'error',
})

/** Converts one turn's events to spans that follow OpenTelemetry's GenAI conventions. */
export class TurnSpans {
  readonly #session: SessionInfo
  readonly #start: SessionEvent<'turn/start'>
  readonly #content: boolean
  readonly #root: string
  readonly #calls = new Map<string, SessionEvent<'tool/call'>>()
  readonly #input: string[] = []
  #header: RequestHeader | undefined
  #reply: EventData<'assistant/message'> | undefined
  #askedAt: string

  /**
   * `header` is the request header in effect when the turn starts. Unless `content` is true, spans
   * hold no text from users, models or tools.
   */
  constructor(
    session: SessionInfo,
    start: SessionEvent<'turn/start'>,
    header: RequestHeader | undefined,
    content: boolean,
  ) {
    this.#session = session
    this.#start = start
    this.#header = header
    this.#content = content
    this.#root = spanIdOf(session.uid, start.seq)
    this.#askedAt = start.time
  }

  /** Takes the turn's next event, and returns the span that the event ends, if any. */
  next(event: SessionEvent): Span | undefined {
    switch (event.type) {
      case 'step/start':
        this.#askedAt = event.time
        return undefined
      case 'request/header':
        this.#header = event.data
        return undefined
      case 'user/message':
        if (this.#content) this.#input.push(textOf(event.data.content))
        return undefined
      case 'tool/call':
        this.#calls.set(event.data.callId, event)
        return undefined
      case 'assistant/attempt': {
        const span = this.#chat(event, { 'error.type': event.data.error.code })
        this.#askedAt = event.data.retryAt ? new Date(event.data.retryAt).toISOString() : event.time
        return span
      }
      case 'assistant/message': {
        this.#reply = event.data
        const reason = finishReasonOf(event.data)
        return this.#chat(event, { 'gen_ai.response.finish_reasons': reason && [reason] })
      }
      case 'tool/result':
        return this.#tool(event)
      case 'turn/end':
        return this.#turn(event)
      default:
        return undefined
    }
  }

  #chat(
    { seq, time, data }: SessionEvent<'assistant/attempt' | 'assistant/message'>,
    more: Attributes,
  ): Span {
    const span = {
      id: spanIdOf(this.#session.uid, seq),
      parent: this.#root,
      start: this.#askedAt,
      end: time,
    }
    return this.#span('llm-gateway', 'chat', this.#header?.route.model, span, {
      ...requestOf(this.#header),
      ...usageOf(data.usage),
      ...more,
    })
  }

  #tool({ time, data: { callId, isError, code, content } }: SessionEvent<'tool/result'>): Span {
    const call = this.#calls.get(callId)
    const asked = this.#reply?.toolCalls.find((candidate) => candidate.callId === callId)
    this.#calls.delete(callId)
    const span = {
      id: spanIdOf(this.#session.uid, callId),
      parent: this.#root,
      start: call?.time ?? time,
      end: time,
    }
    return this.#span('tool-executor', 'execute_tool', asked?.name, span, {
      'gen_ai.tool.name': asked?.name,
      'gen_ai.tool.call.id': callId,
      'drover.pool': call?.data.pool,
      'error.type': isError ? (code ?? '_OTHER') : undefined,
      ...(this.#content && {
        'gen_ai.tool.call.arguments': asked?.arguments,
        'gen_ai.tool.call.result': textOf(content),
      }),
    })
  }

  #turn({ time, data: { turn, reason, error, usage } }: SessionEvent<'turn/end'>): Span {
    const agent = agentNameOf(this.#session)
    const span = { id: this.#root, start: this.#start.time, end: time }
    return this.#span('agent-loop', 'invoke_agent', agent, span, {
      'gen_ai.agent.name': agent,
      ...requestOf(this.#header),
      ...usageOf(usage),
      'drover.turn': turn,
      'drover.turn.reason': reason,
      'error.type': reason === 'error' ? (error?.code ?? '_OTHER') : undefined,
      ...(this.#content && {
        'gen_ai.input.messages': JSON.stringify(this.#input.map((text) => message('user', text))),
        'gen_ai.output.messages': JSON.stringify(this.#reply ? [answer(this.#reply)] : []),
      }),
    })
  }

  #span(
    service: ServiceName,
    operation: string,
    subject: string | undefined,
    span: Pick<Span, 'id' | 'parent' | 'start' | 'end'>,
    attributes: Attributes,
  ): Span {
    const { id, tenant } = this.#session
    return {
      ...span,
      service,
      name: subject ? `${operation} ${subject}` : operation,
      attributes: {
        'gen_ai.operation.name': operation,
        'gen_ai.conversation.id': id,
        'drover.tenant': tenant,
        ...attributes,
      },
    }
  }
}
