import { z } from 'zod'

/** The name of the tool, and the kind that its calls park under. */
export const SLEEP = 'sleep'

/** Thirty days. */
export const MAX_SLEEP_SECONDS = 30 * 24 * 60 * 60

/** The `detail` in the `tool/parked` event of a `sleep` call. `until` is in ISO 8601. */
export interface SleepDetail {
  until: string
}

/** Why a sleep ended. It is the answer to the parked call. */
export const Waking = z.enum(['elapsed', 'steered'])
export type Waking = z.infer<typeof Waking>
