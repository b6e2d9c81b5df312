import { z } from 'zod'

export const Todo = z.object({
  content: z.string().trim().min(1).max(2000),
  status: z.enum(['pending', 'in_progress', 'completed']),
})
export type Todo = z.infer<typeof Todo>

export const Todos = z.array(Todo).max(500)
