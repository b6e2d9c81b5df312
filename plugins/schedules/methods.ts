import { ErrorInfo } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import {
  type Firing,
  FiringQuery,
  type Schedule,
  ScheduleQuery,
  ScheduleRequest,
  Timing,
  type TimingPreview,
} from '@drover/contracts/schedules'
import { type Page, SessionRef } from '@drover/contracts/sessions'
import { Caller } from '@drover/contracts/store'
import { method, z } from '@drover/plugin'

const STORE = 'session-store'
const Named = z.object({ caller: Caller, id: Id })

export const PutSchedule = method<Schedule>()(
  STORE,
  'schedule.put',
  Named.extend({ request: ScheduleRequest }),
  'api',
)

export const PreviewTiming = method<TimingPreview>()(
  STORE,
  'schedule.preview',
  z.object({ caller: Caller, timing: Timing }),
  'api',
)

export const GetSchedule = method<Schedule>()(STORE, 'schedule.get', Named, 'api')

export const PauseSchedule = method<Schedule>()(
  STORE,
  'schedule.pause',
  Named.extend({ paused: z.boolean() }),
  'api',
)

/** Returns false if the caller has no such schedule. */
export const DeleteSchedule = method<boolean>()(STORE, 'schedule.delete', Named, 'api')

export const ListSchedules = method<Page<Schedule, string>>()(
  STORE,
  'schedule.list',
  z.object({ caller: Caller, query: ScheduleQuery }),
  'api',
)

export const ListFirings = method<Page<Firing, string>>()(
  STORE,
  'schedule.firings',
  Named.extend({ query: FiringQuery }),
  'api',
)

/** Makes a schedule for an open call. The store reads whom it acts for from the log. */
export const CreateOwnSchedule = method<Schedule>()(
  STORE,
  'schedule.own.create',
  z.object({
    session: SessionRef,
    callId: z.string(),
    timing: Timing,
    inSeconds: z.int().optional(),
    message: z.string(),
  }),
  'tool-executor',
)

/** Lists the schedules that a session's agent has made. */
export const ListOwnSchedules = method<Schedule[]>()(
  STORE,
  'schedule.own.list',
  z.object({ session: SessionRef }),
  'tool-executor',
)

/** Returns false if the session's agent has no such schedule. */
export const DeleteOwnSchedule = method<boolean>()(
  STORE,
  'schedule.own.delete',
  z.object({ session: SessionRef, id: Id }),
  'tool-executor',
)

/** A schedule whose last firings have all failed. */
export const Failing = z.object({
  schedule: Id,
  owner: z.string().optional(),
  failures: z.int(),
  scheduledAt: z.iso.datetime(),
  run: Id.optional(),
  session: Id.optional(),
  error: ErrorInfo.optional(),
})
export type Failing = z.infer<typeof Failing>

/** Passes a failing schedule on to the webhooks, which only `api` sends. */
export const ReportFailing = method()(
  'api',
  'schedule.failing',
  z.object({ id: z.string(), tenant: Id, time: z.string(), attempt: z.int(), data: Failing }),
  STORE,
)
