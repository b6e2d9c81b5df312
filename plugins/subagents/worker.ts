import { agentNameOf } from '@drover/contracts/sessions'
import { MAX_SUBAGENT_DEPTH, SUBAGENT, type SubagentDetail } from '@drover/contracts/subagents'
import type { Context } from '@drover/plugin'
import { defineTool, Parking, ToolError } from '@drover/plugin'
import { childId } from '@drover/session/ids'
import { z } from 'zod'
import { mayDelegate, specialists } from './delegation.ts'

export const inject = ['tools', 'roster']

/**
 * Registers the `subagent` tool. The tool only parks its call: the store starts the child session,
 * and answers the call with the child's report.
 */
export function apply({ tools, roster }: Context): void {
  tools.register(
    defineTool({
      name: SUBAGENT,
      description:
        'Hand a self-contained task to a subagent, and get its report. It works in your workspace, with no more ' +
        'tools than you have. Several calls in one reply run in parallel.',
      input: z.object({
        description: z.string().max(500).describe('The task in a few words, for the user'),
        prompt: z
          .string()
          .regex(/\S/, 'must not be empty')
          .describe('All that it needs to know, and what to report back'),
        fork: z
          .boolean()
          .optional()
          .describe('Give it this conversation so far. By default it sees only the prompt'),
        agent: z
          .string()
          .optional()
          .describe('One of the agents that your instructions list. By default, one like you'),
      }),
      output: z.string(),
      isConcurrencySafe: true,
      idempotent: true,
      async execute(
        { description, prompt, fork = false, agent: named },
        { session, callId, sandbox, traceparent },
      ) {
        if (!mayDelegate(session))
          throw new ToolError(
            'DENIED',
            `Subagents nest at most ${MAX_SUBAGENT_DEPTH} deep. Do the task yourself.`,
          )
        const own = agentNameOf(session)
        const agent = named || own
        if (agent !== own) {
          const known = [own, ...(await specialists(roster, session)).map(({ name }) => name)]
          if (!known.includes(agent.replace(/@[1-9]\d{0,8}$/, '')))
            throw new ToolError(
              'INVALID_ARGUMENTS',
              `There is no agent "${agent}". The agents are: ${known.join(', ')}.`,
            )
        }
        const granted = { mode: sandbox.mode, network: [...sandbox.network] }
        const detail: SubagentDetail = {
          session: childId(session, callId),
          agent,
          description,
          prompt,
          fork,
          sandbox: granted,
          traceparent,
        }
        return new Parking(SUBAGENT, detail)
      },
      render: (text) => text || 'The subagent finished without a message.',
      present: (_text, { description }) => ({ kind: 'text', title: description }),
    }),
  )
}
