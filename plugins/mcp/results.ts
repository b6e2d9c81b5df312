import { isDeepStrictEqual } from 'node:util'
import {
  type Content,
  ImagePart,
  type JsonObject,
  type Part,
  textOf,
} from '@drover/contracts/content'
import { isPlainObject, parseJson } from '@drover/contracts/json'
import { ToolError } from '@drover/plugin'

/** A larger image would not fit in a request body. The gateway scales it for the model. */
const MAX_IMAGE_BASE64 = 14 * 1024 * 1024

const text = (value: unknown): Part => ({
  type: 'text',
  text: typeof value === 'string' ? value : JSON.stringify(value),
})

function binary(type: unknown, encoded: string, name: unknown): Part {
  const [prefix = '', urlType] = /^data:([^;,]*)[^,]*,/.exec(encoded) ?? []
  const written = String(type ?? urlType ?? 'binary').toLowerCase()
  const mediaType = written.replace(/;.*/, '').replace('/jpg', '/jpeg')
  // Decoding also takes base64 that has line breaks, lacks padding or is made for URLs.
  const bytes = Buffer.from(encoded.slice(prefix.length), 'base64')
  const data = bytes.toString('base64')
  const image =
    data.length <= MAX_IMAGE_BASE64 && ImagePart.safeParse({ type: 'image', mediaType, data }).data
  return image || text(`[${name} is not shown: ${mediaType}, ${bytes.length} bytes]`)
}

/** A block that fits no known kind is shown as JSON, so nothing that the server said is lost. */
function partOf(block: unknown): Part {
  if (!isPlainObject(block)) return text(block)
  const { type, data, uri, name, description } = block
  if ((type ?? 'text') === 'text' && 'text' in block) return text(block.text ?? '')
  if ((type === 'image' || type === 'audio') && typeof data === 'string')
    return binary(block.mimeType ?? block.mime_type, data, `The ${type}`)
  if (type === 'resource_link')
    return text([name ? `${name}: ${uri}` : uri, description].filter(Boolean).join('\n'))
  const resource = isPlainObject(block.resource) ? block.resource : {}
  if (typeof resource.text === 'string') return text(`${resource.uri}\n${resource.text}`)
  if (typeof resource.blob === 'string')
    return binary(resource.mimeType, resource.blob, resource.uri)
  return text(block)
}

function says(part: Part | undefined, value: unknown): boolean {
  if (part?.type !== 'text') return false
  try {
    return part.text === value || isDeepStrictEqual(parseJson(part.text), value)
  } catch {
    return false
  }
}

/**
 * Whether the content already holds the data, as the specification advises. Servers wrap a value in
 * an object with one key, and Python's SDKs may give each item of a list its own block.
 */
function repeats(blocks: unknown[], parts: readonly Part[], data: unknown): boolean {
  const fields = isPlainObject(data) ? Object.values(data) : []
  const value = fields.length === 1 ? fields[0] : data
  if (blocks.length > 0 && isDeepStrictEqual(blocks, [value].flat())) return true
  if (parts.some((part) => says(part, data) || says(part, value))) return true
  return (
    Array.isArray(value) && value.length > 0 && value.every((item, at) => says(parts[at], item))
  )
}

/**
 * Converts a result to content for the model. Throws if the server marked it as an error. It is not
 * checked against the tool's `outputSchema`: the call has taken effect, whatever it returned.
 */
export function contentOf(result: JsonObject): Content {
  const { content, structuredContent, isError, resultType: _type, _meta, ...rest } = result
  const blocks = [content].flat().filter((block) => block !== null && block !== undefined)
  const parts = blocks.map(partOf)
  const data = structuredContent ?? undefined
  if (data !== undefined && !repeats(blocks, parts, data)) parts.push(text(data))
  if (parts.length === 0 && Object.keys(rest).length > 0) parts.push(text(rest))
  if (isError === true || isError === 'true') throw new ToolError('TOOL_FAILED', textOf(parts))
  return parts.some(({ type }) => type === 'image') ? parts : textOf(parts)
}
