import { z } from 'zod'
import { Id } from './ids.ts'

/** One message of `GET /v1/changes`. It says what is worth reading again, and holds no content. */
export const Changes = z.object({
  items: z.array(
    z.object({ session: Id, types: z.array(z.string()).describe('The types of its new events') }),
  ),
  incomplete: z
    .boolean()
    .describe('Other sessions may have changed too. Always true in the first message'),
})
export type Changes = z.infer<typeof Changes>
