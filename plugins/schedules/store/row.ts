import { parseOrThrow } from '@drover/contracts/errors'
import { DEFAULT_TENANT, Id } from '@drover/contracts/ids'
import { ScheduleRequest } from '@drover/contracts/schedules'
import type { Context, z } from '@drover/plugin'
import { problemOf } from '../timing.ts'
import type { DeclaredSchedules } from './declared.ts'

export const inject = ['declaredSchedules']

export const Config = ScheduleRequest.extend({
  tenant: Id.default(DEFAULT_TENANT).describe('The tenant that the schedule belongs to'),
}).superRefine((timing, issues) => {
  const problem = problemOf(timing)
  if (problem) issues.addIssue(problem)
})

/** One schedule, whose id is the row's. Its runs have the principal `schedule:ID`. */
export function apply(
  ctx: Context & { declaredSchedules: DeclaredSchedules },
  { tenant, run, overlap, paused, ...timing }: z.infer<typeof Config>,
): void {
  const id = parseOrThrow(Id, ctx.row.id, 'INVALID_CONFIG', "a schedule's id")
  const start = { caller: { tenant, principal: `schedule:${id}` }, request: run }
  const definition = { timing, overlap, start }
  ctx.effect(() =>
    ctx.declaredSchedules.add(
      { tenant, id },
      { source: 'patch', session: null, paused_by: paused ? 'caller' : null, definition },
    ),
  )
}
