import { CallerTools } from '@drover/contracts/calls'
import { FindBranch } from '@drover/contracts/chats'
import { parseOrThrow } from '@drover/contracts/errors'
import type { Context } from '@drover/plugin'
import type { Chats } from '@drover/plugin/http'
import { z } from 'zod'
import { ask } from './ask.ts'
import { locateRun } from './exchange.ts'
import { follow, outcome, read } from './follow.ts'
import { trailingCalls } from './history.ts'
import { resume } from './resume.ts'

export const inject = [
  'http',
  'store',
  'sessions',
  'agents',
  'roster',
  'approvals',
  'questions',
  'calls',
]

const WithTools = z.object({ tools: CallerTools })

/** Provides `ctx.chats`. */
export function apply(ctx: Context): void {
  const { http, store, roster } = ctx
  ctx.provide('chats', {
    async send(reply, request) {
      const { caller } = reply.request
      const { agent, messages, verdicts = [], answers = [] } = request
      await roster.require(agent, caller)
      const tools = request.tools?.length
        ? parseOrThrow(WithTools, request, 'INVALID_REQUEST', 'body').tools
        : undefined
      const exchange = { reply, caller, request, tools }
      const decided = [...verdicts, ...answers].map(({ id }) => id)
      const ids = [...new Set([...trailingCalls(messages), ...decided])]
      const position = await (ids.length > 0 ? resume(ctx, exchange, ids) : ask(ctx, exchange))
      reply.raw.setHeader('drover-session', position.session)
      return position
    },
    follow: (reply, position, known) => follow(ctx, reply, position, known),
    outcome: (reply, position) => outcome(ctx, reply, position),
    read: (reply, position) => read(ctx, reply, position),
    async find(caller, name) {
      const { id: thread } = await http.findThread(caller, name)
      const branch = await store.ask(undefined, FindBranch, { caller, thread })
      if (!branch) return undefined
      const run = branch.open?.run ?? branch.newest?.run
      const latest = run ? await locateRun(ctx, caller, run) : undefined
      return { session: branch.session, latest, isOpen: branch.open !== undefined }
    },
  } satisfies Chats)
}
