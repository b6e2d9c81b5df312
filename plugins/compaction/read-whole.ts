import { textOf } from '@drover/contracts/content'
import { hasCode } from '@drover/contracts/errors'
import { refOf, type SessionRef } from '@drover/contracts/sessions'
import { READ_WHOLE } from '@drover/contracts/spill'
import { defineTool, type StoreClient, type ToolDefinition, ToolError } from '@drover/plugin'
import { z } from 'zod'

/** In characters. Even at three bytes each, a page is below the size at which results spill. */
const PAGE = 16_000

const Input = z.object({
  id: z.union([z.string(), z.int()]).describe('As the note at the cut gives it'),
  offset: z.int().min(0).default(0).describe('In characters'),
  limit: z.int().positive().default(PAGE).describe(`In characters, at most ${PAGE}`),
  find: z
    .string()
    .min(1)
    .optional()
    .describe('Start at the first line from the offset on that has exactly this text'),
})

/**
 * `id` is the hash of a spilled result's blob, or the seq of a message that was cut only in the
 * model's view. Either is looked up within this session alone.
 */
async function textAt(
  store: StoreClient,
  session: SessionRef,
  id: string,
): Promise<string | undefined> {
  if (/^[0-9a-f]{64}$/.test(id)) {
    return store.blob(session, id).then(
      (data) => Buffer.from(data, 'base64').toString(),
      (error: unknown) => (hasCode(error, 'NOT_FOUND') ? undefined : Promise.reject(error)),
    )
  }
  const [event] = /^[1-9]\d{0,8}$/.test(id)
    ? await store.read(session, { after: Number(id) - 1, until: Number(id) })
    : []
  if (event?.type === 'user/message' || event?.type === 'tool/result')
    return textOf(event.data.content)
  return event?.type === 'assistant/message' ? event.data.text : undefined
}

/** One page of the text, and a note on where to read on. It never splits a surrogate pair. */
export function pageOf(
  text: string,
  { offset, limit, find }: Omit<z.infer<typeof Input>, 'id'>,
): string {
  const size = Math.min(limit, PAGE)
  const match = find === undefined ? offset : text.indexOf(find, offset)
  if (match < 0)
    return `[No match from offset ${offset} on. The text has ${text.length} characters.]`
  if (match >= text.length) return `[The text ends at offset ${text.length}.]`
  const whole = (index: number): number =>
    index > 0 && (text.codePointAt(index - 1) ?? 0) > 0xffff ? index + 1 : index
  const start = whole(
    Math.max(offset, text.slice(0, match).lastIndexOf('\n') + 1, match - Math.floor(size / 4)),
  )
  const end = whole(Math.min(start + size, text.length))
  const more = end < text.length ? `Read on from offset ${end}.` : 'That is the end.'
  return `${text.slice(start, end)}\n[Characters ${start} to ${end} of ${text.length}. ${more}]`
}

export function readWhole(store: StoreClient): ToolDefinition<z.infer<typeof Input>, string> {
  return defineTool({
    name: READ_WHOLE,
    description:
      'Read or search a result or message of this conversation that was cut short, a page at a time.',
    input: Input,
    isConcurrencySafe: true,
    idempotent: true,
    isSelfContained: true,
    async execute({ id, ...range }, { session }) {
      const text = await textAt(store, refOf(session), `${id}`)
      if (text === undefined)
        throw new ToolError('NOT_FOUND', `Nothing in this conversation has the id "${id}".`)
      return pageOf(text, range)
    },
  })
}
