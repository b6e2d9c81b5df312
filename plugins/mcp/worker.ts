import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Content, JsonObject } from '@drover/contracts/content'
import { messageOf } from '@drover/contracts/errors'
import { isPlainObject, parseJson } from '@drover/contracts/json'
import { type Context, matchesAny, scopeOf, type ToolDefinition, toolInputOf } from '@drover/plugin'
import type { Config } from './config.ts'
import { type Listing, McpConnection } from './connection.ts'
import { contentOf } from './results.ts'
import { toolName } from './tool-names.ts'

export { Config } from './config.ts'

export const inject = ['tools']

/** Instructions are in every request, so a server must not fill the model's window with them. */
const MAX_INSTRUCTIONS = 16_000

type Listed = Listing['tools'][number]

function schemaOf({ inputSchema, input_schema, parameters }: Listed): JsonObject {
  const written = inputSchema ?? input_schema ?? parameters
  const schema = typeof written === 'string' ? parseJson(written) : written
  return isPlainObject(schema) ? schema : {}
}

function introduce(server: string, instructions: string | undefined): string | undefined {
  const text = instructions?.trim().slice(0, MAX_INSTRUCTIONS).toWellFormed()
  return text && `The MCP server "${server}" says this about its tools:\n${text}`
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
  let updated = Promise.resolve()
  const server = new McpConnection(
    row.id,
    { ...config, cwd: resolve(row.configBase, config.cwd ?? '.') },
    log,
    (listing) => {
      updated = updated.then(() => update(listing))
      return updated
    },
  )

  // A server's own hints, such as `readOnlyHint`, are not trusted to relax the rules.
  async function define(
    tool: Listed,
    instructions: string | undefined,
  ): Promise<ToolDefinition<JsonObject, Content>> {
    const { name, description, title } = tool
    const { input, inputSchema } = await toolInputOf(schemaOf(tool))
    const called = { name, inputSchema: { ...inputSchema, type: 'object' as const } }
    return {
      name: toolName(row.id, name),
      description: [description, title].find((text) => typeof text === 'string') ?? '',
      instructions,
      input,
      inputSchema,
      isConcurrencySafe: matchesAny(config.concurrencySafe, name),
      idempotent: matchesAny(config.idempotent, name),
      optIn: config.optIn,
      pool: config.pool,
      timeoutMs: config.timeoutMs,
      execute(args, call) {
        const send = async (secret?: string): Promise<Content> =>
          contentOf(await server.call({ tool: called, input: args, call, secret }))
        if (!config.credential) return send()
        const credentials = ctx.get('callerCredentials')
        if (!credentials) throw new Error('the row "caller-credentials" is disabled')
        return credentials.use(config.credential, call, send)
      },
      render: (content) => content,
    }
  }

  async function update(listing: Listing): Promise<void> {
    const instructions = config.instructions ? introduce(row.id, listing.instructions) : undefined
    const usable = listing.tools.filter(
      ({ name, execution }) =>
        matchesAny(config.tools, name) && Object(execution).taskSupport !== 'required',
    )
    const wanted = new Map(usable.map((tool) => [tool.name, tool]))
    for (const [name, { remove }] of known) {
      if (wanted.has(name)) continue
      remove?.()
      known.delete(name)
    }
    for (const [name, tool] of wanted) {
      const json = JSON.stringify([tool, instructions])
      if (known.get(name)?.json === json) continue
      try {
        // The old tool stays until the new one is ready, so that no catalog lacks both.
        const definition = await define(tool, instructions).finally(known.get(name)?.remove)
        known.set(name, { json, remove: tools.register(definition) })
      } catch (error) {
        known.set(name, { json })
        log.warn(
          `the tool "${name}" of the MCP server "${row.id}" is left out: ${messageOf(error)}`,
        )
      }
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
