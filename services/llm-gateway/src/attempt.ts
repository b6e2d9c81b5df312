import { hasCode, messageOf } from '@drover/contracts/errors'
import { ModelError, type ModelFailure, type ModelReply } from '@drover/contracts/llm'
import type { Hooks } from '@drover/kernel/hooks'
import type { LlmCall, Scope } from '@drover/plugin'
import type { Models } from '@drover/runtime/llm'
import { NO_USAGE } from '@drover/session/usage'
import type { LiveText } from './deltas.ts'
import type { ReplyBuilder } from './reply.ts'
import { estimateUsage, priced } from './usage.ts'

const STOPPED: ModelFailure = {
  code: 'INTERRUPTED',
  message: 'the request was stopped',
  retryable: true,
}

function failureOf(error: unknown): ModelFailure {
  if (error instanceof ModelError) return error.failure
  if (hasCode(error, 'UNAVAILABLE')) return { ...STOPPED, message: error.message }
  return {
    code: hasCode(error, 'INVALID_CONFIG') ? 'NO_PROVIDER' : 'PROVIDER_ERROR',
    message: messageOf(error),
    retryable: false,
  }
}

/**
 * Runs one model call through the `llm/stream` listeners, and returns its assembled and priced
 * reply. It never rejects: a failure is part of the reply.
 */
export async function runAttempt(
  { hooks, models }: { hooks: Hooks; models: Models },
  call: LlmCall,
  scope: Scope | undefined,
  builder: ReplyBuilder,
  live: LiveText | undefined,
): Promise<ModelReply> {
  const { request, signal } = call
  const { provider, model } = request.route
  let reply: ModelReply
  try {
    // The adapter always gets the logged request, whatever a listener passes on.
    const stream = (last: LlmCall) =>
      models.adapter(provider, scope).stream(last.request === request ? last : { ...last, request })
    for await (const chunk of hooks.waterfall('llm/stream', scope, call, stream)) {
      if (signal.aborted) break
      builder.add(chunk)
      if (chunk.type === 'text' || chunk.type === 'reasoning') live?.add(chunk.type, chunk.text)
    }
    reply = signal.aborted ? builder.fail(STOPPED) : builder.complete()
  } catch (error) {
    reply = builder.fail(signal.aborted ? STOPPED : failureOf(error))
  }
  // A request that failed before its first token is assumed to be free.
  if (reply.usage === NO_USAGE && (builder.size > 0 || builder.reply.finish))
    reply.usage = estimateUsage(request, builder.size)
  reply.usage = priced(reply.usage, models.find(provider, scope)?.price?.(model))
  return reply
}
