import { IdParams } from '@drover/contracts/http'
import {
  FiringPage,
  FiringQuery,
  Schedule,
  SchedulePage,
  ScheduleQuery,
  ScheduleRequest,
  Timing,
  TimingPreview,
} from '@drover/contracts/schedules'
import { type Context, DroverError, runListeners, z } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import {
  DeleteSchedule,
  GetSchedule,
  ListFirings,
  ListSchedules,
  PauseSchedule,
  PreviewTiming,
  PutSchedule,
  ReportFailing,
} from './methods.ts'

export const inject = ['http', 'rpc']

const PATH = '/v1/schedules/:id'
const one = { params: IdParams, response: { 200: Schedule } }

/** Serves `/v1/schedules`. */
export function apply(ctx: Context): void {
  const { rpc } = ctx
  const { app } = ctx.http

  app.put(
    PATH,
    {
      schema: {
        summary: 'Create or replace a schedule',
        example: { cron: '0 9 * * 1-5', run: { content: "Summarise yesterday's tickets" } },
        ...one,
        body: ScheduleRequest,
      },
    },
    ({ caller, params: { id }, body }) => rpc.call(PutSchedule, { caller, id, request: body }),
  )

  app.post(
    '/v1/schedules/preview',
    {
      schema: {
        summary: 'Check a timing and get its first times, without storing it',
        example: { cron: '0 9 * * 1-5', timezone: 'Europe/Paris' },
        body: Timing,
        response: { 200: TimingPreview },
      },
    },
    ({ caller, body: timing }) => rpc.call(PreviewTiming, { caller, timing }),
  )

  app.get(
    '/v1/schedules',
    {
      schema: {
        summary: 'List schedules',
        querystring: ScheduleQuery,
        response: { 200: SchedulePage },
      },
    },
    ({ caller, query }) => rpc.call(ListSchedules, { caller, query }),
  )

  app.get(
    PATH,
    { schema: { summary: 'Get a schedule, with its coming times', ...one } },
    ({ caller, params: { id } }) => rpc.call(GetSchedule, { caller, id }),
  )

  for (const [action, paused, summary] of [
    ['pause', true, 'Pause a schedule'],
    ['resume', false, 'Resume a schedule, which still acts for its maker'],
  ] as const)
    app.post(`${PATH}/${action}`, { schema: { summary, ...one } }, ({ caller, params: { id } }) =>
      rpc.call(PauseSchedule, { caller, id, paused }),
    )

  app.delete(
    PATH,
    {
      schema: {
        summary: 'Delete a schedule and its history. Its sessions stay',
        params: IdParams,
        response: { 204: z.undefined() },
      },
    },
    async ({ caller, params: { id } }, reply) => {
      if (!(await rpc.call(DeleteSchedule, { caller, id })))
        throw new DroverError('NOT_FOUND', `there is no schedule "${id}"`)
      return reply.code(204).send(undefined)
    },
  )

  app.get(
    `${PATH}/runs`,
    {
      schema: {
        summary: "List a schedule's firings and skips, newest first",
        params: IdParams,
        querystring: FiringQuery,
        response: { 200: FiringPage },
      },
    },
    ({ caller, params: { id }, query }) => rpc.call(ListFirings, { caller, id, query }),
  )

  rpc.serve(ReportFailing, (report) =>
    runListeners(ctx, 'api/notification', { ...report, type: 'schedule.failing' }),
  )
}
