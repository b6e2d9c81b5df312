import type { BaseAnthropic, ClientOptions } from '@anthropic-ai/sdk/client'
import type { Address } from './cloud.ts'

/**
 * Options for a client of Anthropic's that sends nothing, and replies with the request's address.
 * Its SDKs for the clouds route and sign a request only as they send it. If they sent the real one,
 * they would parse and encode the whole history at every step, and round its large numbers.
 */
export const DRY_RUN = {
  maxRetries: 0,
  openTelemetry: false,
  fetch: async (url, init) =>
    Response.json({ url, headers: Object.fromEntries(new Headers(init?.headers)) }),
} satisfies ClientOptions

/** The address of a streamed request for the model, from a client with the options `DRY_RUN`. */
export function dryRun(
  client: BaseAnthropic,
  model: string,
  key: string | undefined,
  extra: Record<string, string>,
): Promise<Address> {
  const headers = new Headers({ 'content-type': 'application/json' })
  if (key) headers.set('authorization', `Bearer ${key}`)
  for (const [name, value] of Object.entries(extra)) headers.set(name, value)
  return client.post<Address>('/v1/messages', {
    body: { model, stream: true },
    // Drop the SDK's headers. It takes some from the environment, which are meant for Anthropic.
    middleware: [(request, next) => next({ ...request, headers })],
  })
}
