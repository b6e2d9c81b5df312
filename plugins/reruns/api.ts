import { randomUUID } from 'node:crypto'
import { Created, IdParams, listOf } from '@drover/contracts/http'
import {
  CancelRerun,
  CommandRequest,
  CommandResult,
  GetRerun,
  ListReruns,
  Rerun,
  RerunQuery,
  RerunRequest,
  RerunSummary,
  RerunTurnParams,
  RunCommand,
  StartRerun,
} from '@drover/contracts/reruns'
import { type Context, z } from '@drover/plugin'
import type {} from '@drover/plugin/http'

export const inject = ['http', 'store']

/** Adds the routes of reruns. The store checks what the caller may see. */
export function apply({ http: { app }, store }: Context): void {
  app.post(
    '/v1/sessions/:id/reruns',
    {
      schema: {
        summary: "Play a session's turns again, with no side effect",
        example: { agent: 'default' },
        params: IdParams,
        body: RerunRequest,
        response: { 202: Created },
      },
    },
    async ({ caller, params, body: request, idempotencyKey: key = randomUUID() }, reply) => {
      const { id } = await store.ask(undefined, StartRerun, { caller, ...params, key, request })
      return reply.code(202).header('location', `/v1/reruns/${id}`).send({ id })
    },
  )

  app.get(
    '/v1/reruns',
    {
      schema: {
        summary: 'List reruns, newest first, with a count of each verdict',
        querystring: RerunQuery,
        response: { 200: listOf(RerunSummary) },
      },
    },
    ({ caller, query }) => store.ask(undefined, ListReruns, { caller, query }),
  )

  app.get(
    '/v1/reruns/:id',
    {
      schema: {
        summary: 'Get a rerun, with a verdict for each turn',
        params: IdParams,
        response: { 200: Rerun },
      },
    },
    ({ caller, params }) => store.ask(undefined, GetRerun, { caller, ...params }),
  )

  app.post(
    '/v1/reruns/:id/cancel',
    { schema: { summary: 'Cancel a rerun', params: IdParams, response: { 204: z.undefined() } } },
    async ({ caller, params }, reply) => {
      await store.ask(undefined, CancelRerun, { caller, ...params })
      return reply.code(204).send()
    },
  )

  app.post(
    '/v1/reruns/:id/turns/:turn/commands',
    {
      schema: {
        summary: 'Run a command on a copy of the files that a turn of a rerun left',
        example: { command: 'npm test' },
        params: RerunTurnParams,
        body: CommandRequest,
        response: { 200: CommandResult },
      },
    },
    ({ caller, params, body: request, idempotencyKey: key = randomUUID() }) =>
      store.ask(undefined, RunCommand, { caller, ...params, key, request }),
  )
}
