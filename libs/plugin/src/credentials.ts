import type { ToolInvocation } from './tool.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Secrets from the environment and from files. Available in every service. */
    credentials: Credentials
    /** The credentials that tenants and end users have stored. In tool-executor only. */
    callerCredentials: CallerCredentials
  }
}

/** Reads secrets, such as API keys. */
export interface Credentials {
  /**
   * Returns the tenant's secret of that name or, if the tenant has none, the deployment's. Call it
   * each time that you need the secret, because secrets can be rotated.
   */
  get(name: string, tenant?: string): Promise<string | undefined>
}

/** Gives a tool the credential that its caller has stored with `PUT /v1/credentials/:name`. */
export interface CallerCredentials {
  /**
   * Runs `task` with the secret, or with a fresh access token. The secret is removed from what
   * `task` returns or throws, and `call.progress` is turned off.
   *
   * If the service refuses the secret and has done nothing, throw a `ToolError` with the code
   * CREDENTIAL_REJECTED. An OAuth token is then refreshed, and `task` runs once more.
   *
   * @example
   * execute: (_, call) =>
   *   ctx.callerCredentials.use('tracker', call, async (token) => {
   *     const response = await fetch(url, { headers: { authorization: `Bearer ${token}` } })
   *     return response.text()
   *   })
   */
  use<Result>(
    name: string,
    call: ToolInvocation,
    task: (secret: string) => Result | Promise<Result>,
  ): Promise<Result>
}
