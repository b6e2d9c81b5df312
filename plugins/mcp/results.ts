import { type Content, ImagePart, type Part, textOf } from '@drover/contracts/content'
import { ToolError } from '@drover/plugin'
import type { CallToolResult } from '@modelcontextprotocol/client'
import { structuredJson } from './exact-results.ts'

/** Providers reject a larger image, which would fail every later request of the session. */
const MAX_IMAGE_BASE64 = 5 * 1024 * 1024

const text = (value: string): Part => ({ type: 'text', text: value })

function binary(mediaType: string | undefined, data: string, name: string): Part {
  const image =
    data.length <= MAX_IMAGE_BASE64 && ImagePart.safeParse({ type: 'image', mediaType, data }).data
  return (
    image ||
    text(
      `[${name} is not shown: ${mediaType ?? 'binary'}, ${Buffer.byteLength(data, 'base64')} bytes]`,
    )
  )
}

function partOf(block: CallToolResult['content'][number]): Part {
  switch (block.type) {
    case 'text':
      return text(block.text)
    case 'image':
    case 'audio':
      return binary(block.mimeType, block.data, `The ${block.type}`)
    case 'resource_link':
      return text([`${block.name}: ${block.uri}`, block.description].filter(Boolean).join('\n'))
    case 'resource': {
      const { resource } = block
      return 'text' in resource
        ? text(`${resource.uri}\n${resource.text}`)
        : binary(resource.mimeType, resource.blob, resource.uri)
    }
  }
}

/** Converts a result to content for the model. Throws if the server marked it as an error. */
export function contentOf(result: CallToolResult): Content {
  const { content, structuredContent, isError } = result
  const parts = content.map(partOf)
  if (structuredContent !== undefined && !content.some(({ type }) => type === 'text'))
    parts.push(text(structuredJson(result)))
  if (isError) throw new ToolError('TOOL_FAILED', textOf(parts))
  return parts.some(({ type }) => type === 'image') ? parts : textOf(parts)
}
