import { z } from 'zod'
import { numberProblem, stringifyJson } from './json.ts'
import { LIMITS } from './limits.ts'

/** A piece of text in a message. */
export const TextPart = z.object({ type: z.literal('text'), text: z.string() })

/** Callers and tools send `data`. The store moves it to a blob, so the log holds only `blob`. */
export const ImagePart = z
  .object({
    type: z.literal('image'),
    mediaType: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
    data: z.base64().optional(),
    blob: z.hash('sha256').optional(),
  })
  .refine(({ data, blob }) => !data !== !blob, 'an image has either `data`, in base64, or `blob`')
export type ImagePart = z.infer<typeof ImagePart>

/** One part of a message: text or an image. */
export const Part = z.discriminatedUnion('type', [TextPart, ImagePart])
export type Part = z.infer<typeof Part>

/** The body of a message or a tool result: a string, or a list of parts. */
export const Content = z.union(
  [z.string(), z.array(Part).max(1000)],
  'must be a string or a list of text and image parts',
)
export type Content = z.infer<typeof Content>

/** Joins the text parts with line breaks. Images are omitted. */
export function textOf(content: Content): string {
  if (typeof content === 'string') return content
  return content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n')
}

/**
 * Content from a caller. It must not be empty: a provider would refuse that message, and so every
 * later request of the session.
 */
export const InputContent = Content.refine(
  (content) =>
    /\S/.test(textOf(content)) ||
    (typeof content !== 'string' && content.some((part) => part.type === 'image')),
  'must not be empty',
)

/** Whether the value's objects and arrays nest no deeper than `depth`. */
export function nestsWithin(value: unknown, depth: number = LIMITS.jsonDepth): boolean {
  if (typeof value !== 'object' || value === null) return true
  return depth > 0 && Object.values(value).every((child) => nestsWithin(child, depth - 1))
}

/** A JSON object of limited depth. */
export const JsonObject = z.record(z.string(), z.unknown()).refine((value) => nestsWithin(value), {
  error: `must not nest deeper than ${LIMITS.jsonDepth} levels`,
  abort: true,
})
export type JsonObject = z.infer<typeof JsonObject>

/** JSON that a caller attaches to a session or a message. It is not verified. */
export const Metadata = JsonObject.superRefine((value, issues) => {
  const json = stringifyJson(value)
  const problem =
    json.length > LIMITS.metadataBytes
      ? `must not be larger than ${LIMITS.metadataBytes} bytes`
      : numberProblem(json)
  if (problem) issues.addIssue(problem)
})
export type Metadata = z.infer<typeof Metadata>
