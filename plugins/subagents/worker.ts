import { agentNameOf } from '@drover/contracts/sessions'
import { MAX_SUBAGENT_DEPTH, SUBAGENT, type SubagentDetail } from '@drover/contracts/subagents'
import type { Context, ToolInvocation } from '@drover/plugin'
import { defineTool, Parking, ToolError } from '@drover/plugin'
import { childId } from '@drover/session/ids'
import { BuiltInFileSystem } from '@drover/workspace/local-fs'
import { z } from 'zod'
import { mayDelegate, specialists } from './delegation.ts'

export const inject = ['tools', 'roster']

/**
 * Registers the `subagent` tool. The tool only parks its call: the store starts the child session,
 * and answers the call with the child's report.
 */
export function apply(ctx: Context): void {
  const { tools, roster } = ctx

  /** Throws unless the workspace can be copied. Its setup runs first, so that the copy has its files. */
  async function prepareCopy(call: ToolInvocation): Promise<void> {
    if (!(ctx.get('fs') instanceof BuiltInFileSystem))
      throw new ToolError(
        'INVALID_ARGUMENTS',
        'This workspace cannot be copied. Call again without `isolated`, and give each subagent its own files to change.',
      )
    const access = ctx.get('workspaceAccess')
    // The copy of a user's directory is the snapshot that commits with a change.
    if (call.session.workspace.kind === 'host') await access?.change(call, async () => {})
    else if (call.agent.setup) await access?.read(call, async () => {})
  }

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
        isolated: z
          .boolean()
          .optional()
          .describe(
            'Give it its own copy of the workspace, so that several can edit and build at once. Its changes are merged back when it ends',
          ),
        agent: z
          .string()
          .optional()
          .describe('One of the agents that your instructions list. By default, one like you'),
      }),
      output: z.string(),
      isConcurrencySafe: true,
      earlierHashes: ['c1495b5a'],
      idempotent: true,
      async execute({ description, prompt, fork = false, agent: named, ...input }, call) {
        const { session, callId, sandbox, traceparent } = call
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
        // A child that can change nothing needs no copy.
        const isolated = input.isolated && sandbox.mode !== 'read-only'
        if (isolated) await prepareCopy(call)
        const granted = { mode: sandbox.mode, network: [...sandbox.network] }
        const detail: SubagentDetail = {
          session: childId(session, callId),
          agent,
          description,
          prompt,
          fork,
          isolated,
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
