import type { Identity } from '@drover/contracts/http'
import type { Next } from '@drover/kernel/hooks'

declare module '@deepseek-ai/cordis' {
  interface Events {
    /** Says who a bearer token stands for, in `api`. A listener that does not know the token calls `next()`. */
    'api/authenticate'(
      token: string,
      next: Next<string, Promise<Identity | undefined>>,
    ): Identity | undefined | Promise<Identity | undefined>
  }
}

export type { Identity }
