import { addAbortListener } from 'node:events'
import { messageOf } from '@drover/contracts/errors'
import { ModelError } from '@drover/contracts/llm'

const TIMEOUT_SECONDS = 20

/**
 * Waits for work that needs the process's credentials, which the clouds' SDKs cannot cancel. Its
 * failure is retryable: a wrong setup cannot be told from an identity service that is briefly away.
 */
export async function withCredentials<Result>(
  work: Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  const { promise: stopped, reject } = Promise.withResolvers<never>()
  const timer = setTimeout(reject, TIMEOUT_SECONDS * 1000, `no answer in ${TIMEOUT_SECONDS} s`)
  const listener = addAbortListener(signal, () => reject(signal.reason))
  try {
    return await Promise.race([work, stopped])
  } catch (error) {
    signal.throwIfAborted()
    const cause = messageOf((error instanceof Error && error.cause) || error)
    throw new ModelError({
      code: 'AUTHENTICATION',
      message: `could not get credentials: ${cause.replace(/\s+/g, ' ').slice(0, 1000)}`,
      retryable: true,
    })
  } finally {
    clearTimeout(timer)
    listener[Symbol.dispose]()
  }
}
