import { z } from 'zod'
import { ErrorInfo } from './errors.ts'
import { Id } from './ids.ts'
import { OwnerFilter } from './owners.ts'
import { RunRequest, TurnEndReason } from './runs.ts'

const MAX_RUN_BYTES = 64 * 1024
const MAX_INTERVAL_SECONDS = 10 * 366 * 86_400

/** When a schedule fires. It has exactly one of `cron`, `everySeconds` and `at`. */
export const Timing = z.strictObject({
  cron: z
    .string()
    .trim()
    .max(256)
    .optional()
    .describe('Minute, hour, day of the month, month and day of the week, as in "0 9 * * mon-fri"'),
  timezone: z
    .string()
    .trim()
    .max(64)
    .optional()
    .describe('The IANA time zone of `cron`, such as "Europe/Berlin". The default is UTC'),
  everySeconds: z
    .int()
    .min(1)
    .max(MAX_INTERVAL_SECONDS)
    .optional()
    .describe('Fires at this interval, first one interval from now'),
  at: z.iso
    .datetime({
      offset: true,
      error: 'must be a time with seconds and an offset, such as "2030-01-31T09:00:00Z"',
    })
    .optional()
    .describe('Fires once, at this time'),
})
export type Timing = z.infer<typeof Timing>

/** The run that each firing starts. */
export const ScheduledRun = RunRequest.omit({ id: true })
export type ScheduledRun = z.infer<typeof ScheduledRun>

const Overlap = z
  .enum(['skip', 'queue'])
  .describe("What a firing does while the schedule's last run has not finished")

/** The body of `PUT /v1/schedules/:id`. */
export const ScheduleRequest = Timing.extend({
  run: ScheduledRun.refine(
    (run) => new TextEncoder().encode(JSON.stringify(run)).length <= MAX_RUN_BYTES,
    `must be at most ${MAX_RUN_BYTES} bytes of JSON`,
  ).describe('A run request without `id`. Without `session`, each firing has a new session'),
  overlap: Overlap.default('skip'),
  paused: z.boolean().default(false),
})
export type ScheduleRequest = z.input<typeof ScheduleRequest>

/** A schedule, as the API shows it. */
export const Schedule = z.object({
  id: Id,
  ...Timing.shape,
  run: ScheduledRun.optional().describe('Absent once its owner has been erased'),
  overlap: Overlap,
  paused: z.boolean(),
  pausedBy: z
    .enum(['caller', 'key-revoked', 'owner-erased'])
    .optional()
    .describe('Why it is paused'),
  source: z.enum(['api', 'patch', 'agent']).describe('What made it'),
  owner: z.string().optional().describe('The end user who owns it, and its runs'),
  principal: z.string().optional().describe('Whom its runs act for'),
  next: z.array(z.iso.datetime()).describe('Its coming times, five at most. None while paused'),
  queued: z.int().describe('How many firings wait for an earlier run to finish'),
  failures: z.int().describe('How many firings in a row have failed'),
  updatedAt: z.iso.datetime(),
})
export type Schedule = z.infer<typeof Schedule>

/** The reply of `POST /v1/schedules/preview`. */
export const TimingPreview = z.object({
  next: z.array(z.iso.datetime()).describe('Its first times if it were set now, five at most'),
})
export type TimingPreview = z.infer<typeof TimingPreview>

/** One time that a schedule fell due, with the run that it started or the reason that it did not. */
export const Firing = z.object({
  scheduledAt: z.iso.datetime(),
  firedAt: z.iso
    .datetime()
    .describe('After an outage, this firing stands for every time from `scheduledAt` to here'),
  run: Id.optional(),
  session: Id.optional(),
  reason: TurnEndReason.optional().describe('How the run ended, once it has'),
  skipped: z.literal(true).optional(),
  error: ErrorInfo.optional().describe('Why it was skipped, or why its run failed'),
})
export type Firing = z.infer<typeof Firing>

const limit = z.coerce.number().int().min(1).max(1000).default(100)

/** The query of `GET /v1/schedules`. */
export const ScheduleQuery = z.object({
  owner: OwnerFilter.optional(),
  after: Id.optional().describe('The `next` of the previous page'),
  limit,
})

/** The query of `GET /v1/schedules/:id/runs`. */
export const FiringQuery = z.object({
  after: z
    .string()
    .regex(/^\d{1,15}$/, 'must be the `next` of the previous page')
    .optional()
    .describe('The `next` of the previous page'),
  limit,
})

/** One page of schedules, in the order of their ids. */
export const SchedulePage = z.object({ items: z.array(Schedule), next: Id.nullable() })

/** One page of a schedule's firings, newest first. */
export const FiringPage = z.object({ items: z.array(Firing), next: z.string().nullable() })
