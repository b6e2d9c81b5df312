import type { Context } from '@drover/plugin'
import type { OpenApi } from './openapi.ts'
import { referencePage } from './page.ts'

export const inject = ['http']

/**
 * Serves the OpenAPI document and its HTML page. They hold no tenant's data, so they are public.
 */
export function apply({ http: { app, routes } }: Context): void {
  let built: Promise<OpenApi> | undefined
  const document = (): Promise<OpenApi> => {
    built ??= import('./openapi.ts').then(({ openApiDocument }) => openApiDocument(routes))
    return built
  }
  app.get('/openapi.json', { config: { scope: 'public' } }, document)
  app.get('/docs', { config: { scope: 'public' } }, async (_, reply) =>
    reply
      .type('text/html; charset=utf-8')
      .header('content-security-policy', "default-src 'none'; style-src 'unsafe-inline'")
      .send(referencePage(await document())),
  )
}
