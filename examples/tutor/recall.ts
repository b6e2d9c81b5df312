import { type Context, z } from 'drover-harness/plugin'
import { studentOf } from './learning.ts'

export const service = 'agent-loop'
export const Config = z.strictObject({ url: z.url() })

/** Opens a lesson with what is remembered of the student. That is logged, so the lesson replays without the memory service. */
export function apply(ctx: Context, { url }: z.infer<typeof Config>): void {
  async function recall(student: string): Promise<string[]> {
    try {
      const response = await fetch(`${url}?${new URLSearchParams({ student })}`, {
        signal: AbortSignal.timeout(5000),
      })
      return z.array(z.string()).parse(await response.json())
    } catch (error) {
      ctx.log.warn(`the lesson goes on without its memories: ${error}`)
      return []
    }
  }

  ctx.on('agent/pre-step', async (step, next) => {
    const student = studentOf(step.session)
    // A rerun has the recording's memories already, and must not reach the service.
    const opens = step.turn.number === 1 && step.step === 1 && !step.session.rerun
    const notes = student && opens ? await recall(student) : []
    if (notes.length === 0) return next()
    const memory = { source: 'memory', content: `From earlier lessons: ${notes.join(' ')}` }
    return next({ ...step, messages: [memory, ...step.messages] })
  })
}
