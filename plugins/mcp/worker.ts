import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Content, JsonObject } from '@drover/contracts/content'
import { messageOf } from '@drover/contracts/errors'
import { roundNumbers } from '@drover/contracts/json'
import { type Context, matchesAny, scopeOf, type ToolDefinition } from '@drover/plugin'
import type { JsonSchemaType, Tool } from '@modelcontextprotocol/client'
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/client/validators/ajv'
import { z } from 'zod'
import type { Config } from './config.ts'
import { McpConnection } from './connection.ts'
import { contentOf } from './results.ts'
import { toolName } from './tool-names.ts'

export { Config } from './config.ts'

export const inject = ['tools']

/**
 * Checks arguments against the server's own schema, and passes them on unchanged. Throws if the
 * schema is unusable.
 */
function inputOf({ inputSchema }: Tool): z.ZodType<JsonObject> {
  // One validator for each tool: a validator caches schemas by `$id`, which two tools may share.
  const validate = new AjvJsonSchemaValidator().getValidator(inputSchema as JsonSchemaType)
  return z.custom<JsonObject>().superRefine((value, issues) => {
    const { valid, errorMessage } = validate(roundNumbers(value))
    if (!valid) issues.addIssue(errorMessage)
  })
}

/**
 * Connects to one MCP server, named by the row's id. Its tools stay registered while it is down.
 */
export async function apply(ctx: Context, config: Config): Promise<void> {
  const { row, tools, log } = ctx
  if (scopeOf(ctx))
    throw new Error(
      'an MCP server outlives a session: insert it as a row with `optIn: true`, and name its tools in `tools.add`',
    )
  const known = new Map<string, { json: string; remove?: () => void }>()
  const server = new McpConnection(
    row.id,
    { ...config, cwd: resolve(row.configBase, config.cwd ?? '.') },
    log,
    update,
  )

  // A server's own hints, such as `readOnlyHint`, are not trusted to relax the rules.
  const define = (tool: Tool): ToolDefinition<JsonObject, Content> => ({
    name: toolName(row.id, tool.name),
    description: tool.description ?? tool.title ?? '',
    input: inputOf(tool),
    inputSchema: tool.inputSchema,
    isConcurrencySafe: matchesAny(config.concurrencySafe, tool.name),
    idempotent: matchesAny(config.idempotent, tool.name),
    optIn: config.optIn,
    pool: config.pool,
    timeoutMs: config.timeoutMs,
    execute: async (input, call) => contentOf(await server.call(tool, input, call)),
    render: (content) => content,
  })

  function update(listed: Tool[]): void {
    const usable = listed.filter(
      ({ name, execution }) =>
        matchesAny(config.tools, name) && execution?.taskSupport !== 'required',
    )
    const wanted = new Map(usable.map((tool) => [tool.name, tool]))
    for (const [name, { json, remove }] of known) {
      if (JSON.stringify(wanted.get(name)) === json) continue
      remove?.()
      known.delete(name)
    }
    for (const [name, tool] of wanted) {
      if (known.has(name)) continue
      let remove: (() => void) | undefined
      try {
        remove = tools.register(define(tool))
      } catch (error) {
        log.warn(
          `the tool "${name}" of the MCP server "${row.id}" is left out: ${messageOf(error)}`,
        )
      }
      known.set(name, { json: JSON.stringify(tool), remove })
    }
  }

  ctx.effect(() => () => server.close())
  // Wait for the tools so that the first turn has them, but only for `startMs` if the server is
  // down.
  await Promise.race([
    server.refresh(),
    sleep(config.startMs, undefined, { ref: false, signal: ctx.host.stopping }),
  ])
}
