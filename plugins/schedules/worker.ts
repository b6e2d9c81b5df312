import { Id } from '@drover/contracts/ids'
import { type Schedule, Timing } from '@drover/contracts/schedules'
import { type Context, DroverError, defineTool, ToolError, z } from '@drover/plugin'
import { CreateOwnSchedule, DeleteOwnSchedule, ListOwnSchedules } from './methods.ts'

export const inject = ['tools', 'rpc']

const common = { optIn: true, idempotent: true }

function summaryOf({ id, cron, timezone, everySeconds, at, run, pausedBy, next }: Schedule) {
  return { id, cron, timezone, everySeconds, at, message: run?.content, pausedBy, next: next[0] }
}

/** Gives the model the store's reason for a refusal, so that it can correct the call. */
function explain(error: unknown): never {
  if (!(error instanceof DroverError) || error.code === 'INTERNAL') throw error
  const code = error.code === 'INVALID_REQUEST' ? 'INVALID_ARGUMENTS' : 'DENIED'
  throw new ToolError(code, `No schedule was made: ${error.message}.`)
}

/** The tools with which an agent comes back to its own session. */
export function apply({ tools, rpc }: Context): void {
  tools.registerFallback(
    defineTool({
      ...common,
      name: 'schedule_create',
      description:
        'Have a message sent to this session later, once or repeatedly. Each message starts a new turn. Give exactly one of inSeconds, at, everySeconds and cron.',
      input: Timing.extend({
        message: z.string().min(1).max(10_000).describe('What you are to do then'),
        inSeconds: Timing.shape.everySeconds.describe('Fires once, after this delay'),
      }),
      execute: ({ message, inSeconds, ...timing }, { session, callId, signal }) =>
        rpc
          .call(CreateOwnSchedule, { session, callId, timing, inSeconds, message }, { signal })
          .then(summaryOf, explain),
    }),
  )

  tools.registerFallback(
    defineTool({
      ...common,
      name: 'schedule_list',
      description: 'List the schedules that you have made in this session.',
      input: z.object({}),
      isConcurrencySafe: true,
      execute: async (_, { session, signal }) =>
        (await rpc.call(ListOwnSchedules, { session }, { signal })).map(summaryOf),
    }),
  )

  tools.registerFallback(
    defineTool({
      ...common,
      name: 'schedule_delete',
      description: 'Delete a schedule that you have made in this session.',
      input: z.object({ id: Id }),
      execute: async ({ id }, { session, signal }) =>
        (await rpc.call(DeleteOwnSchedule, { session, id }, { signal }))
          ? 'Deleted.'
          : `This session has no schedule "${id}".`,
    }),
  )
}
