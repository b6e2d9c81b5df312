import { TODO_WRITE, Todos } from '@drover/contracts/todos'
import { type Context, defineTool } from '@drover/plugin'
import { z } from 'zod'

export const inject = ['tools']

export function apply(ctx: Context): void {
  ctx.tools.register(
    defineTool({
      name: TODO_WRITE,
      description:
        'Keep a task list that the user can follow, for work of several steps. Each call replaces the whole list. ' +
        'Mark a task in_progress when you start it, and completed as soon as it is done.',
      input: z.object({ todos: Todos }),
      idempotent: true,
      isSelfContained: true,
      execute: ({ todos }) => todos,
      render: (todos) =>
        `${todos.filter(({ status }) => status === 'completed').length} of ${todos.length} tasks are completed.`,
      present: (todos) => ({
        kind: 'table',
        columns: ['Task', 'Status'],
        rows: todos.map(({ content, status }) => [content, status]),
      }),
      facts: (todos) => ({ 'todo/list': todos }),
      hasPublicFacts: true,
    }),
  )
}
