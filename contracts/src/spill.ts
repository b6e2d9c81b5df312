import { z } from 'zod'

/** The tool that reads the full text of a truncated result. It is offered once one is truncated. */
export const READ_WHOLE = 'read_whole'

/** Refers to the blob that holds the full text of a truncated tool result. */
export const Spilled = z
  .object({ blob: z.hash('sha256'), bytes: z.int() })
  .describe('Set if `content` has only the start and end of the text. This blob has the full text')
