import { CALL, type CallDetail, type CallerToolUse } from '@drover/contracts/calls'
import type { JsonObject } from '@drover/contracts/content'
import { ExactNumber, isPlainObject, mapLeaves, stringifyJson } from '@drover/contracts/json'
import type { ToolWork } from '@drover/contracts/work'
import { Parking, type ToolDefinition, ToolError, validateJson } from '@drover/plugin'
import { z } from 'zod'
import { parseWritten } from './arguments-meant.ts'

const UNANSWERED = {
  code: 'TOOL_OUTCOME_UNKNOWN',
  message:
    'The caller did not answer in time. The call may have taken effect: check before you repeat it.',
}

const Arguments = z.custom<JsonObject>(isPlainObject, 'must be an object')

/**
 * Stands in for a tool that the caller runs, for one call. It goes through the pipeline as any tool
 * does, and its body parks the call.
 */
export async function callerTool(
  { session, call, arguments: json, answer }: ToolWork,
  { inputSchema, timeoutMs = Infinity, run }: CallerToolUse,
): Promise<ToolDefinition<JsonObject>> {
  const { name } = call.data
  const problemOf = (value: unknown) =>
    validateJson(
      inputSchema,
      mapLeaves(value, (leaf) => (leaf instanceof ExactNumber ? Number(leaf.source) : leaf)),
      session.tenant,
      `the schema of ${name}`,
    )
  // A caller's schema is applied on another thread, but `input` is synchronous. So the model's
  // arguments are checked here, and `execute` checks any that a policy or an approver has changed.
  const written = await Promise.try(parseWritten, json).catch(() => undefined)
  const problem = answer || !isPlainObject(written) ? undefined : await problemOf(written)
  return {
    name,
    description: '',
    input: problem ? Arguments.refine(() => false, problem) : Arguments,
    inputSchema,
    idempotent: true,
    async execute(input, { agent }) {
      const problem = stringifyJson(input) !== stringifyJson(written) && (await problemOf(input))
      if (problem)
        throw new ToolError(
          'INVALID_ARGUMENTS',
          `The arguments of ${name} are not valid: ${problem}`,
        )
      const ms = Math.min(timeoutMs, 1000 * (agent.callerTools.timeoutSeconds ?? Infinity))
      const expiresAt = ms === Infinity ? undefined : new Date(Date.now() + ms).toISOString()
      const detail: CallDetail = { name, arguments: input, run, expiresAt }
      return new Parking(CALL, detail, expiresAt ? { at: expiresAt, error: UNANSWERED } : undefined)
    },
  }
}
