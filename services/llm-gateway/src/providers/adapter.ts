import { hasCode, messageOf } from '@drover/contracts/errors'
import { LIMITS, MB } from '@drover/contracts/limits'
import { ModelError, type ModelRequest, type Price, type StreamChunk } from '@drover/contracts/llm'
import {
  ByteBudget,
  type Context,
  type Credentials,
  type LlmAdapter,
  type LlmCall,
} from '@drover/plugin'
import { LRUCache } from 'lru-cache'
import { anthropic } from './anthropic/protocol.ts'
import { chatCompletions } from './chat-completions/protocol.ts'
import { type Connection, Connections, secretsOf } from './connections.ts'
import type { Decoder } from './decoder.ts'
import { EventStream } from './event-stream.ts'
import { classify, type Failure, ProviderError } from './failures.ts'
import { Images } from './images.ts'
import { omissionsOf } from './omissions.ts'
import type { Protocol } from './protocol.ts'
import { remedyFor } from './remedies.ts'
import { responses } from './responses/protocol.ts'
import { type ProtocolName, type Provider, priceOf, type Settings, settingsOf } from './settings.ts'
import { Toolset } from './tools.ts'
import { Transcript } from './transcript.ts'

/**
 * Memory budgets for images, shared by all providers. Images are not counted in a history's size.
 * Their size is known only after loading, so a request holds its `loading` lease until it has one
 * in `sending`.
 */
const IMAGES = {
  loading: new ByteBudget(96 * MB, { perTenant: 32 * MB }),
  sending: new ByteBudget(128 * MB, { perTenant: 96 * MB }),
}

const PROTOCOLS: Record<ProtocolName, Protocol> = {
  'chat-completions': chatCompletions,
  responses,
  messages: anthropic,
}

/** The client of one provider, whichever protocol it speaks. */
class Adapter implements LlmAdapter {
  readonly provider: string
  readonly defaultModel: string | undefined
  readonly #provider: Provider
  readonly #host: Context['host']
  readonly #credentials: Credentials
  readonly #images: Images
  readonly #settings = new LRUCache<string, Settings>({
    max: 256,
    memoMethod: (model) => settingsOf(this.#provider, model),
  })
  readonly #connections: Connections
  readonly #toolsets = new LRUCache<string, Toolset>({ max: 64 })
  /** Keyed by a conversation's first message, so an entry is collected with its conversation. */
  readonly #transcripts = new WeakMap<object, Transcript>()
  /**
   * Transcripts with images. They need their own limit, since the history cache does not count
   * images.
   */
  readonly #transcriptsWithImages = new LRUCache<object, Transcript>({
    maxSize: 64 * MB,
    sizeCalculation: ({ imageBytes }) => imageBytes,
    ttl: 60_000,
    ttlAutopurge: true,
  })
  #warnedOfTruncation = false

  constructor(ctx: Context, provider: Provider) {
    this.provider = provider.name
    this.defaultModel = provider.defaultModel
    this.#provider = provider
    this.#host = ctx.host
    this.#credentials = ctx.credentials
    this.#images = new Images(ctx.store)
    this.#connections = new Connections(provider, ctx.host.env)
    ctx.effect(() => () => this.#connections.close())
  }

  contextWindow(model: string): number | undefined {
    return this.#settings.memo(model).contextWindow
  }

  price(model: string): Price | undefined {
    return priceOf(this.#settings.memo(model))
  }

  async *stream(call: LlmCall, fallback?: Settings): AsyncGenerator<StreamChunk> {
    const { request, session, signal } = call
    const { apiKey, credential } = this.#provider
    const key = apiKey ?? (credential && (await this.#credentials.get(credential, session.tenant)))
    const transcript = this.#take(request, fallback)
    const { settings, tools } = transcript
    const protocol = PROTOCOLS[settings.protocol]
    const destination = { model: request.route.model, key, protocol, settings }
    const decoder = protocol.decoder(this.provider, tools, {
      maxTokens: settings.maxTokens,
      ...request.params,
    })
    const loading = IMAGES.loading.lease(session.tenant, signal)
    const sending = IMAGES.sending.lease(session.tenant, signal)
    let connection: Connection | undefined
    let events: EventStream | undefined
    let failure: Failure | undefined
    let hasYielded = false
    let notes: string[] = []
    try {
      let body = await transcript.extend(request, async (image) => {
        await loading.acquire(LIMITS.bodyBytes / 2)
        return this.#images.load(image, call, settings)
      })
      if (transcript.imageBytes > 0) await sending.acquire(transcript.imageBytes)
      loading.release()
      notes = omissionsOf(request, transcript)
      while (true) {
        connection = await this.#connections.open(destination, body, signal)
        events = new EventStream(connection.dispatcher, connection, body, settings, signal)
        while (!decoder.done) {
          const payloads = await events.next()
          if (!payloads) break
          const chunks: StreamChunk[] = []
          try {
            for (const payload of payloads) if (!decoder.done) decoder.read(payload, chunks)
            events.heedsPings = decoder.busy
          } finally {
            hasYielded ||= chunks.length > 0
            for (const chunk of chunks) yield chunk
          }
        }
        const paused = decoder.resume()
        if (!paused) break
        events.close(true)
        body = transcript.body(paused)
      }
    } catch (error) {
      signal.throwIfAborted()
      if (hasCode(error, 'INVALID_CONFIG')) throw error
      failure = this.#failure(
        error,
        decoder,
        transcript.tokens / request.route.contextWindow,
        key,
        connection,
      )
      const change =
        failure &&
        error instanceof ProviderError &&
        !hasYielded &&
        remedyFor(failure, transcript, fallback?.suspects)
      if (change) {
        this.#host.log.warn(
          { session: session.id, changed: Object.keys(change) },
          `retrying with less, since the provider refused the request: ${failure?.message}`,
        )
        sending.release()
        return yield* this.stream(call, { ...settings, suspects: undefined, ...change })
      }
    } finally {
      events?.close(decoder.done)
      loading.release()
      sending.release()
      if (events && !(failure && fallback)) this.#keep(request, transcript)
    }
    if (notes.length > 0) yield { type: 'omitted', notes }
    for (const chunk of decoder.end()) {
      if (chunk.type === 'usage')
        this.#warnIfTruncated(chunk.usage.inputTokens, transcript.tokens, request.route.model)
      // The calls of a failed reply never run, but their size counts towards its estimated usage.
      if (!failure || chunk.type !== 'finish') yield chunk
    }
    if (failure) throw new ModelError(failure)
  }

  /**
   * Removes the request's transcript from the cache, or creates one. A transcript serves one
   * request at a time, since the next request overwrites its end.
   */
  #take(request: ModelRequest, fallback?: Settings): Transcript {
    const first = request.messages[0] ?? request
    const known = this.#transcripts.get(first) ?? this.#transcriptsWithImages.get(first)
    this.#transcripts.delete(first)
    this.#transcriptsWithImages.delete(first)
    const prefix = !fallback && known?.isPrefixOf(request) ? known : undefined
    if (prefix?.hasRoomFor(request)) return prefix
    const settings = fallback ?? prefix?.settings ?? this.#settings.memo(request.route.model)
    const tools = this.#toolset(request, settings)
    return new Transcript(
      request,
      settings,
      tools,
      PROTOCOLS[settings.protocol].encoder(request, settings, tools),
    )
  }

  #keep({ messages: [first] }: ModelRequest, transcript: Transcript): void {
    if (!first || this.#transcripts.has(first) || this.#transcriptsWithImages.has(first)) return
    const cache = transcript.imageBytes > 0 ? this.#transcriptsWithImages : this.#transcripts
    cache.set(first, transcript)
  }

  #toolset({ tools }: ModelRequest, settings: Settings): Toolset {
    const { protocol, eagerToolInput, omitKeywords } = settings
    const key = `${protocol} ${eagerToolInput} ${omitKeywords} ${JSON.stringify(tools)}`
    const known = this.#toolsets.get(key)
    if (known) return known
    const toolset = new Toolset(tools, omitKeywords)
    for (const name of toolset.dropped)
      this.#host.log.warn(
        `the tool "${name}" is not offered to ${this.provider}: its input schema does not describe an object`,
      )
    this.#toolsets.set(key, toolset)
    return toolset
  }

  /**
   * Converts an error to a failure. Returns undefined if the reply was complete before its stream
   * broke.
   */
  #failure(
    error: unknown,
    decoder: Decoder,
    fullness: number,
    key: string | undefined,
    connection: Connection | undefined,
  ): Failure | undefined {
    if (error instanceof ModelError && decoder.finished) return undefined
    // Redact secrets before the message is truncated, which could leave half of one.
    if (error instanceof Error)
      for (const secret of secretsOf(key, connection))
        error.message = error.message.replaceAll(secret, '[key]')
    let failure: Failure =
      error instanceof ProviderError
        ? classify(error, fullness)
        : error instanceof ModelError
          ? { ...(error.failure as Failure), message: error.message }
          : error instanceof SyntaxError
            ? {
                code: 'TRUNCATED',
                message: 'the stream held an event that is not JSON',
                retryable: true,
              }
            : { code: 'PROVIDER_ERROR', message: messageOf(error), retryable: false }
    if (failure.code === 'AUTHENTICATION') failure = this.#connections.refused(failure, key)
    const hint = /use (the )?\/?v1\/responses|only supported in v1\/responses/.test(failure.message)
      ? " (set `protocol: responses` on the provider's row)"
      : ''
    return { ...failure, message: `${this.provider}: ${failure.message}${hint}` }
  }

  #warnIfTruncated(reported: number, sent: number, model: string): void {
    if (this.#warnedOfTruncation || sent < 4000 || reported > sent / 3) return
    this.#warnedOfTruncation = true
    const counts = `${this.provider}/${model} counted ${reported} input tokens of about ${Math.round(sent)}`
    this.#host.log.warn(
      `${counts}, so it may have truncated the prompt. Set \`contextWindow\` to what the server really allows`,
    )
  }
}

/** Creates a provider's adapter. The calling plugin must inject `credentials` and `store`. */
export function adapterOf(ctx: Context, provider: Provider): LlmAdapter {
  return new Adapter(ctx, provider)
}
