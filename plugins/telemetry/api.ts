import type { Context } from '@drover/plugin'
import { openMetrics } from '@drover/plugin'
import type {} from '@drover/plugin/http'

export const inject = ['http']

/** Counts HTTP requests by route and status. */
export async function apply(ctx: Context): Promise<void> {
  const metrics = await openMetrics(ctx)
  if (!metrics) return
  const requests = metrics.counter(
    'drover_http_requests_total',
    'HTTP requests, by the pattern of their route.',
    ['route', 'status'],
  )
  ctx.http.app.addHook('onResponse', ({ method, routeOptions: { url } }, { statusCode }, done) => {
    requests.inc({ route: url ? `${method} ${url}` : 'none', status: statusCode })
    done()
  })
}
