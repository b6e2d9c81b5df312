/**
 * `drover-harness/plugin/http`: adds routes to the `api` service. Importing it types `ctx.http`
 * and Drover's additions to Fastify's request, reply and route config.
 */
import type {} from '../authentication.ts'
import type {} from './request.ts'

export * from './chats.ts'
export type { Forks } from './forks.ts'
export type { Http, HttpApp, RunItem, RunPosition, Thread } from './http.ts'
export { requireOperator } from './operator.ts'
export { type EarlierMessage, promptOf } from './prompts.ts'
export type { ResponseLease } from './request.ts'
