import type { Context } from '@deepseek-ai/cordis'
import { openMeters } from '@drover/plugin/metrics'
import type {} from './http.ts'

export const inject = ['http']

export async function apply(ctx: Context): Promise<void> {
  const meters = await openMeters(ctx)
  if (!meters) return
  const requests = meters.counter('drover_http_requests_total', 'HTTP requests, by the pattern of their route.', [
    'route',
    'status',
  ])
  ctx.http.app.addHook('onResponse', ({ method, routeOptions: { url } }, { statusCode }, done) => {
    requests.inc({ route: url ? `${method} ${url}` : 'none', status: statusCode })
    done()
  })
}
