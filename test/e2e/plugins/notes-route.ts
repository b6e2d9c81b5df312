import type { Context } from 'drover-harness/plugin'
import type {} from 'drover-harness/plugin/http'
import { Apply } from './notes.ts'

export const service = 'api'
export const inject = ['http', 'rpc']

export function apply({ http, rpc }: Context): void {
  http.app.post('/v1/notes', { schema: { hide: true, body: Apply.params } }, ({ body }) =>
    rpc.call(Apply, body, { retryForMs: 0 }),
  )
}
