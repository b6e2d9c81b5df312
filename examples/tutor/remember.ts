import { type Context, z } from 'drover-harness/plugin'
import { studentOf } from './learning.ts'

export const service = 'agent-loop'
export const inject = ['sessions']
export const Config = z.strictObject({ url: z.url() })

/** Tells the memory service what was learnt. While that service is down, the results wait in the log. */
export function apply(ctx: Context, { url }: z.infer<typeof Config>): void {
  ctx.sessions.consume({
    name: 'tutor-memory',
    types: ['learning/result'],
    async handle({ data: { topic, correct } }, { session }) {
      const note = {
        student: studentOf(session),
        topic,
        text: `${correct ? 'Has mastered' : 'Struggles with'} ${topic}.`,
      }
      const response = await fetch(url, {
        method: 'PUT',
        body: JSON.stringify(note),
        signal: AbortSignal.timeout(5000),
      })
      if (!response.ok) throw new Error(`the memory service answered ${response.status}`)
    },
  })
}
