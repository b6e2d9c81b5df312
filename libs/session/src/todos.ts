import type { SessionEvent } from '@drover/contracts/events'
import type { Todo } from '@drover/contracts/todos'

/** The list as the last successful `todo_write` left it. It is among that result's facts, so the two commit together. */
export const todos = {
  name: 'todos',
  types: ['tool/result'] as const,
  initial: (): Todo[] => [],
  apply(list: Todo[], event: SessionEvent): Todo[] {
    const written =
      event.type === 'tool/result' && !event.data.isError && event.data.facts?.['todo/list']
    return (written as Todo[] | undefined) || list
  },
}
