import { DroverError, hasCode, messageOf } from '@drover/contracts/errors'
import { LIMITS, MB } from '@drover/contracts/limits'
import {
  type Message,
  ModelError,
  type ModelRequest,
  type Price,
  type StreamChunk,
} from '@drover/contracts/llm'
import {
  ByteBudget,
  type Context,
  type Credentials,
  type LlmAdapter,
  type LlmCall,
} from '@drover/plugin'
import { LRUCache } from 'lru-cache'
import type { Dispatcher } from 'undici'
import { anthropic } from './anthropic/protocol.ts'
import { chatCompletions } from './chat-completions/protocol.ts'
import { type Endpoint, EventStream } from './event-stream.ts'
import { classify, type Failure, ProviderError } from './failures.ts'
import { Images } from './images.ts'
import { openDispatcher } from './network.ts'
import type { Decoder, Protocol } from './protocol.ts'
import { type Provider, type Settings, settingsOf } from './settings.ts'
import { Toolset } from './tools.ts'
import { Transcript } from './transcript.ts'

type Connection = Endpoint & { dispatcher: Dispatcher }

const PLAIN_HEADERS = new Set(['accept', 'content-type', 'user-agent'])

/**
 * Memory budgets for images, shared by all providers. Images are not counted in a history's size.
 * Their size is known only after loading, so a request holds its `loading` lease until it has one
 * in `sending`.
 */
const IMAGES = {
  loading: new ByteBudget(96 * MB, { perTenant: 32 * MB }),
  sending: new ByteBudget(128 * MB, { perTenant: 96 * MB }),
}

/**
 * Settings to retry with, if the provider rejected the history's images or signed reasoning. It
 * would reject them on every request, so the session can only continue without them.
 */
function fallbackSettings(
  { code, status, message }: Failure,
  { settings, hasImages }: Transcript,
): Settings | undefined {
  // Local servers answer 500 to a request that they cannot parse.
  if (code !== 'BAD_REQUEST' && !(code === 'PROVIDER_ERROR' && status === 500)) return undefined
  if (
    hasImages &&
    (status === 413 || /image|\bvision|multi-?modal|content must be a string/i.test(message))
  )
    return { ...settings, images: false }
  const signed =
    settings.reasoningReplay === 'thinking' || settings.reasoningReplay === 'reasoning_details'
  if (signed && /signature|Expected `thinking`|thinking.*cannot be modified/.test(message))
    return { ...settings, reasoningReplay: 'none', efforts: {} }
  return undefined
}

/** The client of one provider, whichever protocol it speaks. */
class Adapter implements LlmAdapter {
  readonly provider: string
  readonly defaultModel: string | undefined
  readonly #provider: Provider
  readonly #protocol: Protocol
  readonly #host: Context['host']
  readonly #credentials: Credentials
  readonly #images: Images
  readonly #settings = new LRUCache<string, Settings>({
    max: 256,
    memoMethod: (model) => settingsOf(this.#provider, model),
  })
  readonly #connections = new LRUCache<string, Connection>({ max: 1024 })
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
  #dispatcher: Promise<Dispatcher> | undefined
  #warnedOfTruncation = false

  constructor(ctx: Context, provider: Provider) {
    this.provider = provider.name
    this.defaultModel = provider.defaultModel
    this.#provider = provider
    this.#protocol = provider.protocol === 'anthropic' ? anthropic : chatCompletions
    this.#host = ctx.host
    this.#credentials = ctx.credentials
    this.#images = new Images(ctx.store)
    ctx.effect(
      () => () => void this.#dispatcher?.then((dispatcher) => dispatcher.close()).catch(() => {}),
    )
  }

  contextWindow(model: string): number | undefined {
    return this.#settings.memo(model).contextWindow
  }

  price(model: string): Price | undefined {
    return this.#settings.memo(model).price
  }

  async *stream(call: LlmCall, fallback?: Settings): AsyncGenerator<StreamChunk> {
    const { request, session, signal } = call
    const { apiKey, credential } = this.#provider
    const key = apiKey ?? (credential && (await this.#credentials.get(credential, session.tenant)))
    const transcript = this.#take(request, fallback)
    const decoder = this.#protocol.decoder(this.provider, transcript.tools)
    const loading = IMAGES.loading.lease(session.tenant, signal)
    const sending = IMAGES.sending.lease(session.tenant, signal)
    let events: EventStream | undefined
    let failure: Failure | undefined
    try {
      const connection =
        this.#connections.get(`${request.route.model} ${key}`) ??
        (await this.#connect(request.route.model, key))
      const body = await transcript.extend(request, async (message: Message) => {
        await loading.acquire(LIMITS.bodyBytes / 2)
        return this.#images.load(message, call, transcript.settings.images)
      })
      if (transcript.imageBytes > 0) await sending.acquire(transcript.imageBytes)
      loading.release()
      events = new EventStream(connection.dispatcher, connection, body, transcript.settings, signal)
      while (!decoder.done) {
        const payloads = await events.next()
        if (!payloads) break
        const chunks: StreamChunk[] = []
        try {
          for (const payload of payloads) if (!decoder.done) decoder.read(payload, chunks)
        } finally {
          for (const chunk of chunks) yield chunk
        }
      }
    } catch (error) {
      signal.throwIfAborted()
      if (hasCode(error, 'INVALID_CONFIG')) throw error
      failure = this.#failure(error, decoder, transcript.tokens / request.route.contextWindow, key)
      const settings =
        failure &&
        error instanceof ProviderError &&
        error.status &&
        fallbackSettings(failure, transcript)
      if (settings) {
        this.#host.log.warn(
          { session: session.id },
          `retrying without the images or reasoning that the provider rejected: ${failure?.message}`,
        )
        sending.release()
        return yield* this.stream(call, settings)
      }
    } finally {
      events?.close(decoder.done)
      loading.release()
      sending.release()
      if (events) this.#keep(request, transcript)
    }
    for (const chunk of decoder.end()) {
      if (chunk.type === 'usage')
        this.#warnIfTruncated(chunk.usage.inputTokens, transcript.tokens, request.route.model)
      if (!failure || chunk.type === 'usage') yield chunk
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
    if (known?.isPrefixOf(request) && !fallback) return known
    const settings = fallback ?? this.#settings.memo(request.route.model)
    const tools = this.#toolset(request, settings)
    return new Transcript(
      request,
      settings,
      tools,
      this.#protocol.encoder(request, settings, tools),
    )
  }

  #keep({ messages: [first] }: ModelRequest, transcript: Transcript): void {
    if (!first || this.#transcripts.has(first) || this.#transcriptsWithImages.has(first)) return
    const cache = transcript.imageBytes > 0 ? this.#transcriptsWithImages : this.#transcripts
    cache.set(first, transcript)
  }

  #toolset({ tools }: ModelRequest, { omitKeywords }: Settings): Toolset {
    const key = `${omitKeywords} ${JSON.stringify(tools)}`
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

  async #connect(model: string, key: string | undefined): Promise<Connection> {
    const { baseUrl, baseUrlVariable, credential, keyless } = this.#provider
    const lacking = (!key && !keyless && credential) || (!baseUrl && baseUrlVariable)
    if (lacking || !baseUrl)
      throw new DroverError(
        'INVALID_CONFIG',
        `the provider "${this.provider}" is off: give llm-gateway ${lacking}`,
      )
    if (key && /[^ -~]/.test(key))
      throw new DroverError(
        'INVALID_CONFIG',
        `the key of "${this.provider}" has a line break or a character that is not ASCII`,
      )
    this.#dispatcher ??= openDispatcher(this.#host.env)
    const base = new URL(baseUrl)
    const [{ url, req }, dispatcher] = await Promise.all([
      this.#protocol.address(base.origin + base.pathname, key),
      this.#dispatcher,
    ])
    // The SDKs add headers from the environment, such as an account id. Those must not go to other
    // providers.
    if (this.provider !== (this.#provider.protocol ?? 'openai')) {
      const keeps = this.#provider.protocol ? /^(x-api-key|anthropic-version)$/ : /^authorization$/
      for (const name of [...req.headers.keys()])
        if (!keeps.test(name) && !PLAIN_HEADERS.has(name)) req.headers.delete(name)
    }
    for (const [name, value] of Object.entries(this.#settings.memo(model).headers ?? {}))
      req.headers.set(name, value)
    const path = new URL(url).pathname + base.search
    const connection = {
      dispatcher,
      origin: base.origin,
      path,
      headers: Object.fromEntries(req.headers),
    }
    this.#connections.set(`${model} ${key}`, connection)
    return connection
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
  ): Failure | undefined {
    if (error instanceof ModelError && decoder.finished) return undefined
    // Redact the key before the message is truncated, which could leave half of it.
    if (key && key.length >= 8 && error instanceof Error)
      error.message = error.message.replaceAll(key, '[key]')
    const failure: Failure =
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
    const hint =
      failure.code === 'AUTHENTICATION'
        ? ` (check ${this.#provider.credential ?? "the row's credential or apiKey"})`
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
