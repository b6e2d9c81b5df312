declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Secrets from the environment and from files. Available in every service. */
    credentials: Credentials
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
