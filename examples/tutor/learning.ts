import { type SessionInfo, z } from 'drover-harness/plugin'

export const LearningResult = z.object({ topic: z.string(), correct: z.boolean() })

declare module 'drover-harness/plugin' {
  interface SessionEventMap {
    'learning/result': z.infer<typeof LearningResult>
  }
}

/** The school's backend names the student when it makes the session. The model has no say in it. */
export function studentOf({ tenant, metadata }: SessionInfo): string | undefined {
  return typeof metadata?.student === 'string' ? `${tenant}/${metadata.student}` : undefined
}
