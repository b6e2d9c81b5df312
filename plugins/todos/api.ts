import type { Context } from '@deepseek-ai/cordis'
import { todos } from '@drover/session/todos'

export const inject = ['sessions']

export function apply(ctx: Context): void {
  ctx.sessions.addProjection(todos)
}
