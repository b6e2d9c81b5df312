import { textOf } from '@drover/contracts/content'
import { refOf } from '@drover/contracts/sessions'
import { SKILL_TOOL } from '@drover/contracts/skills'
import { READ_WHOLE } from '@drover/contracts/spill'
import { PutBlob } from '@drover/contracts/store'
import type { Context, ToolOutcome, ToolResult } from '@drover/plugin'
import { abridge } from '@drover/session/abridge'
import { z } from 'zod'
import { readWhole } from './read-whole.ts'

export const inject = ['store', 'tools']

export const Config = z.strictObject({
  maxBytes: z
    .int()
    .min(1024)
    .default(50 * 1024)
    .describe('A result with more text than this is spilled'),
  keepBytes: z
    .int()
    .min(512)
    .default(8 * 1024)
    .describe("How much of a spilled result's start and end the model is shown"),
})

/** These tools limit their own results, and the model needs all of each. */
const NEVER_SPILLED = [READ_WHOLE, SKILL_TOOL]

/** Stores a large result as a blob. The model sees its start and end, and can read the rest. */
export function apply(ctx: Context, { maxBytes, keepBytes }: z.infer<typeof Config>): void {
  const { store, log } = ctx
  ctx.tools.register(readWhole(store))

  async function spill({ session }: ToolOutcome['call'], result: ToolResult): Promise<ToolResult> {
    const { content } = result
    const text = textOf(content)
    if (Buffer.byteLength(text) <= maxBytes) return result
    const bytes = Buffer.from(text)
    // If the blob cannot be stored, the model still gets the start and the end.
    const blob = await store
      .ask(session, PutBlob, { session: refOf(session), bytes })
      .catch((err: unknown) => {
        log.warn({ err, session: session.id }, 'a large result could not be stored whole')
        return undefined
      })
    const ends = `${abridge(text, Math.min(keepBytes, maxBytes - 100), blob)}\n[The whole result has ${text.length} characters.]`
    const images = typeof content === 'string' ? [] : content.filter(({ type }) => type === 'image')
    return {
      ...result,
      content: images.length > 0 ? [{ type: 'text', text: ends }, ...images] : ends,
      spill: blob ? { blob, bytes: bytes.length } : undefined,
    }
  }

  ctx.on('tools/spill', async ({ call }, next) =>
    NEVER_SPILLED.includes(call.name) ? next() : spill(call, await next()),
  )
}
