import { z } from 'zod'

/** The name of the tool that replaces the list. */
export const TODO_WRITE = 'todo_write'

/** One task on an agent's to-do list. */
export const Todo = z.object({
  content: z.string().trim().min(1).max(2000),
  status: z.enum(['pending', 'in_progress', 'completed']),
})
export type Todo = z.infer<typeof Todo>

/** A whole to-do list, as `todo_write` takes it. */
export const Todos = z.array(Todo).max(500)
