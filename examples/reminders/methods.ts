/** The calls that the routes in `api` make to the plugin in session-store. */
import { method, z } from 'drover-harness/plugin'

export const Reminder = z.object({
  name: z.string().regex(/^[\w-]{1,64}$/),
  text: z.string().min(1).max(10_000),
  at: z.iso.datetime({ offset: true }),
})
export type Reminder = z.infer<typeof Reminder>

const session = z.object({ tenant: z.string(), uid: z.uuid() })

export const SetReminder = method()(
  'session-store',
  'reminders.set',
  Reminder.extend({ session }),
  'api',
)
export const CancelReminder = method()(
  'session-store',
  'reminders.cancel',
  z.object({ session, name: z.string() }),
  'api',
)
export const ListReminders = method<Reminder[]>()('session-store', 'reminders.list', session, 'api')
