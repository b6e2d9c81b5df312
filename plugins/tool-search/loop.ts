import { describeIssues, messageOf } from '@drover/contracts/errors'
import { parseJson } from '@drover/contracts/json'
import type { ToolSchema } from '@drover/contracts/llm'
import { type CallRouting, type Context, type RoutingCall, when } from '@drover/plugin'
import { z } from 'zod'
import { search } from './search.ts'
import { CALL, isOwn, type Shortlist, shortlist } from './shortlist.ts'

export const Config = z.strictObject({
  maxTools: z
    .int()
    .min(2)
    .default(128)
    .describe('The most tools that one request lists. The model searches for any others'),
})

const Search = z.object({ query: z.string().nullish(), offset: z.coerce.number().min(0).catch(0) })
const Call = z.looseObject({ name: z.string(), arguments: z.unknown().optional() })

function refuse(name: string, error: unknown): CallRouting {
  const why = error instanceof z.ZodError ? describeIssues(error) : messageOf(error)
  const content = `The arguments of ${name} are not valid: ${why}`
  return { kind: 'answer', code: 'INVALID_ARGUMENTS', content }
}

function route({ header, call }: RoutingCall): CallRouting {
  try {
    if (call.name === CALL.name) {
      // Some models put the tool's arguments beside its name.
      const { name, arguments: given, ...beside } = Call.parse(parseJson(call.arguments))
      const json = typeof given === 'string' ? given : JSON.stringify(given ?? beside)
      return { kind: 'redirect', name, arguments: json || '{}' }
    }
    const { query, offset } = Search.parse(parseJson(call.arguments))
    const tools = [
      ...(header.deferredTools ?? []),
      ...header.tools.filter(({ name }) => !isOwn(name)),
    ]
    return { kind: 'answer', content: search(tools, query ?? '', offset) }
  } catch (error) {
    return refuse(call.name, error)
  }
}

/** Gives an agent with too many tools a shorter list, with `search_tools` and `call_tool` for the rest. */
export function apply(ctx: Context, { maxTools }: z.infer<typeof Config>): void {
  // The loop compares requests quickly as long as their tools are the same arrays.
  const shortlists = new WeakMap<readonly ToolSchema[], Shortlist>()
  ctx.on(
    'agent/request',
    when(
      ({ config }) => config.tools.length > maxTools,
      async (_, next) => {
        const config = await next()
        if (config.tools.length <= maxTools) return config
        const list = shortlists.get(config.tools) ?? shortlist(config.tools, maxTools)
        shortlists.set(config.tools, list)
        const { notice, ...tools } = list
        return { ...config, ...tools, system: `${config.system}\n\n${notice}`.trimStart() }
      },
    ),
    // It goes first, so that other listeners see every tool and can remove any.
    { prepend: true },
  )

  ctx.on(
    'agent/route-call',
    when(({ header, call }) => header.deferredTools !== undefined && isOwn(call.name), route),
  )
}
