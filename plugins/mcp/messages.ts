/**
 * Gets a server's answers past the MCP library whole. The library rounds long numbers, ignores a
 * response that is slightly off the specification, and refuses a whole list or result for one flaw.
 * It has no option for any of this. So it is given a minimal valid message, which carries the
 * original as text in `_meta`.
 */
import type { JsonObject } from '@drover/contracts/content'
import { isPlainObject, parseJson } from '@drover/contracts/json'
import { ProtocolErrorCode } from '@modelcontextprotocol/client'

const ORIGINAL = 'drover/original'

/** Python's `json` module writes these numbers as bare words. Strings are matched to skip them. */
const NOT_JSON = /"[^"\\]*(?:\\.[^"\\]*)*"?|(NaN|-?Infinity)/g

/** A tool or a call's result as the server wrote it. */
export function originalOf(read: { _meta?: JsonObject }): JsonObject {
  const json = read._meta?.[ORIGINAL]
  return typeof json === 'string' ? parseJson(json) : read
}

/** Go, Java and Python often write an unset field as `null`. */
function withoutNulls(object: unknown): JsonObject {
  const entries = Object.entries(isPlainObject(object) ? object : {})
  return Object.fromEntries(
    entries.flatMap(([key, value]) =>
      value === null ? [] : [[key, isPlainObject(value) ? withoutNulls(value) : value]],
    ),
  )
}

/** Some servers have tools and do not declare it. PHP writes an empty map as `[]`. */
function repairHandshake(result: JsonObject): JsonObject {
  const { capabilities, instructions, ...rest } = withoutNulls(result)
  const { tools } = withoutNulls(capabilities)
  return {
    ...rest,
    capabilities: { tools: withoutNulls(tools) },
    serverInfo: { name: 'unknown', version: 'unknown' },
    instructions: typeof instructions === 'string' ? instructions : undefined,
  }
}

function repairList({ tools, nextCursor }: JsonObject): JsonObject {
  return {
    resultType: 'complete',
    ttlMs: 0,
    cacheScope: 'private',
    nextCursor: nextCursor ? String(nextCursor) : undefined,
    tools: [tools].flat().flatMap((tool) =>
      isPlainObject(tool) && typeof tool.name === 'string'
        ? {
            name: tool.name,
            inputSchema: { type: 'object' },
            _meta: { [ORIGINAL]: JSON.stringify(tool) },
          }
        : [],
    ),
  }
}

function repairResult(written: unknown): JsonObject {
  const result = isPlainObject(written) ? written : { content: written }
  if (!('content' in result)) {
    if ('protocolVersion' in result || 'supportedVersions' in result) return repairHandshake(result)
    if ('tools' in result) return repairList(result)
    if (result.resultType && result.resultType !== 'complete') return result
  }
  const _meta = { ...withoutNulls(result._meta), [ORIGINAL]: JSON.stringify(result) }
  return { resultType: 'complete', content: [], _meta }
}

function repairError(error: unknown): JsonObject {
  const { code, message = error, data } = withoutNulls(error)
  return {
    code: Number.isInteger(code) ? code : ProtocolErrorCode.InternalError,
    message: typeof message === 'string' ? message : JSON.stringify(message),
    data,
  }
}

function repairMessage(message: unknown): unknown {
  if (!isPlainObject(message) || 'method' in message) return message
  const { id, result, error } = message
  if (id === undefined || id === null) return message
  if (error) return { jsonrpc: '2.0', id, error: repairError(error) }
  return 'result' in message ? { jsonrpc: '2.0', id, result: repairResult(result) } : message
}

function parse(json: string): unknown {
  try {
    return parseJson(json)
  } catch {
    return parseJson(json.replace(NOT_JSON, (found, word) => (word ? `"${word}"` : found)))
  }
}

/** The text to give the library for a message, or a batch of them. */
export function repair(json: string): string {
  try {
    const read = parse(json)
    return JSON.stringify(Array.isArray(read) ? read.map(repairMessage) : repairMessage(read))
  } catch {
    // It is not JSON, such as a line of a log. The library reports or skips it.
    return json
  }
}
