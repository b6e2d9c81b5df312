import { z } from 'zod'

/** The tool that reads what the model was shown only the ends of. It is offered once something has been cut. */
export const READ_WHOLE = 'read_whole'

export const Spilled = z
  .object({ blob: z.hash('sha256'), bytes: z.int() })
  .describe('`content` is only the head and tail. The whole text is this blob')
