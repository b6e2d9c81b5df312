import type { Todo } from '@drover/contracts/todos'
import type { Context, SessionEvent } from '@drover/plugin'

export const inject = ['sessions']

/**
 * Adds the `todos` projection: the list from the last successful `todo_write`. The list is stored
 * in that result's facts, so the two commit together.
 */
export function apply(ctx: Context): void {
  ctx.sessions.addProjection({
    name: 'todos',
    types: ['tool/result'],
    initial: (): Todo[] => [],
    apply(list: Todo[], event: SessionEvent): Todo[] {
      const written =
        event.type === 'tool/result' && !event.data.isError && event.data.facts?.['todo/list']
      return (written as Todo[] | undefined) || list
    },
  })
}
