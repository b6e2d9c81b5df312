import { z } from 'zod'

/** The kinds of notification that a webhook can send. */
export const WebhookType = z.enum([
  'turn.finished',
  'run.finished',
  'approval.asked',
  'question.asked',
  'cap.warning',
  'call.asked',
  'schedule.failing',
])
export type WebhookType = z.infer<typeof WebhookType>

/** The body of a webhook, in the shape that Standard Webhooks recommends. */
export interface WebhookPayload {
  type: WebhookType
  timestamp: string
  data: { tenant: string; session?: string; owner?: string; seq?: number } & Record<string, unknown>
}
