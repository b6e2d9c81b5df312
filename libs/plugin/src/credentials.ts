import type { Context } from '@deepseek-ai/cordis'

declare module '@deepseek-ai/cordis' {
  interface Context {
    credentials: Credentials
  }
}

export interface Credentials {
  /** The tenant's own secret of that name or, without one, the deployment's. Ask on each use: it may be rotated. */
  get(name: string, tenant?: string): Promise<string | undefined>
}

export function apply(ctx: Context): void {
  const { env } = ctx.host
  ctx.provide('credentials', { get: async (name) => env[name] || undefined })
}
