import type { Context } from 'drover-harness/plugin'
import type {} from './learning.ts'

export const service = 'api'
export const inject = ['sessions', 'console']

type Progress = Record<string, { tried: number; correct: number }>

export function apply(ctx: Context): void {
  ctx.sessions.addProjection({
    name: 'progress',
    types: ['learning/result'],
    initial: (): Progress => ({}),
    apply(progress, { data: { topic, correct } }) {
      const before = progress[topic] ?? { tried: 0, correct: 0 }
      return {
        ...progress,
        [topic]: { tried: before.tried + 1, correct: before.correct + Number(correct) },
      }
    },
  })
  ctx.console.renderer({ event: 'learning/result', module: new URL('./view.js', import.meta.url) })
}
