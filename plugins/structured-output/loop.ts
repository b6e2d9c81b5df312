import type { Context } from '@deepseek-ai/cordis'
import type { JsonObject } from '@drover/contracts/content'
import { nestsWithin } from '@drover/contracts/content'
import { messageOf } from '@drover/contracts/errors'
import { parseJson, roundNumbers } from '@drover/contracts/json'
import type {} from '@drover/plugin/turn'
import { problemsWith } from '@drover/runtime/json-schema'
import { z } from 'zod'

export const Config = z.strictObject({
  corrections: z
    .int()
    .min(0)
    .default(2)
    .describe('How often a model is told what is wrong with its answer, and tries again'),
})

const SOURCE = 'structured-output'

/** Where a reply's JSON may be, best guess first: all of it, its last code block, or between its outermost brackets. */
function candidates(text: string): string[] {
  const fenced = text
    .split('```')
    .filter((_, index) => index % 2 === 1)
    .at(-1)
    ?.replace(/^json\w*/i, '')
  const between = (open: string, close: string): string =>
    text.slice(Math.max(0, text.indexOf(open)), text.lastIndexOf(close) + 1)
  const outermost = /[{[]/.exec(text)?.[0] === '[' ? between('[', ']') : between('{', '}')
  return [text, fenced ?? '', outermost].map((candidate) => candidate.trim())
}

export function jsonIn(text: string): { value: unknown } | { problem: string } {
  let problem = 'it is empty'
  for (const candidate of candidates(text).filter(Boolean)) {
    try {
      // A number past the range of a double cannot be checked against the schema.
      const value: unknown = JSON.parse(candidate, (_, item: unknown) => {
        if (typeof item === 'number' && !Number.isFinite(item))
          throw new RangeError('a number is too large')
        return item
      })
      return nestsWithin(value)
        ? { value: parseJson(candidate) }
        : { problem: 'it is nested too deeply' }
    } catch (error) {
      problem = `it is not JSON: ${messageOf(error)}`
    }
  }
  return { problem }
}

async function read(
  text: string,
  schema: JsonObject,
  tenant: string,
): Promise<{ value: unknown } | { problem: string }> {
  const found = jsonIn(text)
  const problem =
    'value' in found ? await problemsWith(schema, roundNumbers(found.value), tenant) : undefined
  return problem ? { problem } : found
}

/** Gives a run with an `outputSchema` a validated `output`. It asks in plain words, so it works with any provider. */
export function apply(ctx: Context, { corrections }: z.infer<typeof Config>): void {
  // In the request's own hook and not as a section, so that braces in a schema are never read as a variable.
  ctx.on('agent/request', (request, next) => {
    const schema = request.turn.runs.find(({ outputSchema }) => outputSchema)?.outputSchema
    if (!schema) return next()
    const demand = `When you have finished, your last reply must be one JSON value and nothing else. It must fit this JSON Schema:\n${JSON.stringify(schema)}`
    return next().then((config) => ({
      ...config,
      system: [config.system, demand].filter(Boolean).join('\n\n'),
    }))
  })

  ctx.on('agent/output', async (stopping) => {
    const { runs, step, prompts } = stopping.turn
    const fail = (message: string): void => {
      stopping.ending = { reason: 'error', error: { code: 'INVALID_OUTPUT', message } }
    }
    for (const { id, outputSchema } of runs) {
      if (!outputSchema || stopping.ending.reason !== 'completed') continue
      const answer = await read(
        step?.reply?.text ?? '',
        outputSchema,
        stopping.session.tenant,
      ).catch((error: unknown) => fail(messageOf(error)))
      if (!answer) return
      if ('value' in answer) stopping.outputs.set(id, answer.value)
      else if ((prompts[SOURCE] ?? 0) >= corrections)
        fail(`the model's answer does not fit outputSchema: ${answer.problem}`)
      else
        stopping.steer(
          `That answer does not fit the JSON Schema: ${answer.problem}\nReply again, with the JSON alone.`,
          SOURCE,
        )
    }
  })
}
