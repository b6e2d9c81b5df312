import type { Context } from '@deepseek-ai/cordis'
import type {} from '@drover/api/http'
import { openMeters } from '@drover/runtime/metrics'

export const inject = ['http']

/** Counts HTTP requests by route and status. */
export async function apply(ctx: Context): Promise<void> {
  const meters = await openMeters(ctx)
  if (!meters) return
  const requests = meters.counter(
    'drover_http_requests_total',
    'HTTP requests, by the pattern of their route.',
    ['route', 'status'],
  )
  ctx.http.app.addHook('onResponse', ({ method, routeOptions: { url } }, { statusCode }, done) => {
    requests.inc({ route: url ? `${method} ${url}` : 'none', status: statusCode })
    done()
  })
}
