import type { Identity } from '@drover/contracts/http'
import type { Next } from '@drover/kernel/hooks'

declare module '@deepseek-ai/cordis' {
  interface Events {
    /**
     * Identifies the bearer token of an HTTP request. Runs in `api`. Return the identity, or call
     * `next()` for a token that this listener does not know. Throw a `DroverError` to refuse the
     * request with that error. It is also called every 2 seconds for requests that wait or stream.
     */
    'api/authenticate'(
      token: string,
      next: Next<string, Promise<Identity | undefined>>,
    ): Identity | undefined | Promise<Identity | undefined>

    /**
     * Runs in `api`, once for each HTTP request whose sender has proved who it is. Throw a
     * `DroverError` to refuse the request with that error.
     */
    'api/admit'(sender: Pick<Identity, 'tenant' | 'principal'>): void | Promise<void>
  }
}

export type { Identity }
