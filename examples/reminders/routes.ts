import { type Caller, type Context, z } from 'drover-harness/plugin'
import type {} from 'drover-harness/plugin/http'
import { CancelReminder, ListReminders, Reminder, SetReminder } from './methods.ts'

export const service = 'api'
export const inject = ['http', 'rpc', 'sessions']

const PATH = '/v1/sessions/:id/reminders'
const OfSession = z.object({ id: z.string() })
const OfReminder = OfSession.extend({ name: Reminder.shape.name })

export function apply({ http: { app }, rpc, sessions }: Context): void {
  /** Throws SESSION_NOT_FOUND, and so replies with a 404, unless the caller may see the session. */
  const find = (id: string, caller: Caller) => sessions.get({ tenant: caller.tenant, id }, caller)

  app.get(
    PATH,
    { schema: { summary: "List a session's reminders", params: OfSession } },
    async ({ params, caller }) => rpc.call(ListReminders, await find(params.id, caller)),
  )

  const body = Reminder.omit({ name: true })
  app.put(
    `${PATH}/:name`,
    { schema: { summary: 'Set or move a reminder', params: OfReminder, body } },
    async ({ params: { id, name }, body, caller }, reply) => {
      await rpc.call(SetReminder, { session: await find(id, caller), name, ...body })
      return reply.code(204).send()
    },
  )

  app.delete(
    `${PATH}/:name`,
    { schema: { summary: 'Cancel a reminder', params: OfReminder } },
    async ({ params: { id, name }, caller }, reply) => {
      await rpc.call(CancelReminder, { session: await find(id, caller), name })
      return reply.code(204).send()
    },
  )
}
