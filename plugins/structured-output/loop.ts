import { type JsonObject, nestsWithin } from '@drover/contracts/content'
import { messageOf } from '@drover/contracts/errors'
import { parseJson, roundNumbers } from '@drover/contracts/json'
import {
  type Context,
  type TurnContext,
  type TurnStopping,
  validateJson,
  when,
} from '@drover/plugin'
import { z } from 'zod'
import { schemaOf } from './schema.ts'

export const Config = z.strictObject({
  corrections: z
    .int()
    .min(0)
    .default(2)
    .describe('How many times the model is asked to correct an invalid answer'),
})

const SOURCE = 'structured-output'

/** Where a reply's JSON may be: the whole text, its last code block, or its outer brackets. */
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

/** Finds and parses the JSON in a reply. `problem` is written for the model. */
export function jsonIn(text: string): { value: unknown } | { problem: string } {
  let problem = 'it is empty'
  for (const candidate of candidates(text).filter(Boolean)) {
    try {
      // A number beyond the range of a double cannot be checked against the schema.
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
    'value' in found ? await validateJson(schema, roundNumbers(found.value), tenant) : undefined
  return problem ? { problem } : found
}

/** Sets each run's output, asks the model for a correction, or ends the turn with an error. */
async function checkAnswer(stopping: TurnStopping, corrections: number): Promise<void> {
  const { runs, step, prompts } = stopping.turn
  const fail = (message: string): void => {
    stopping.ending = { reason: 'error', error: { code: 'INVALID_OUTPUT', message } }
  }
  for (const { id, outputSchema } of runs) {
    if (!outputSchema || stopping.ending.reason !== 'completed') continue
    const answer = await read(step?.reply?.text ?? '', outputSchema, stopping.session.tenant).catch(
      (error: unknown) => fail(messageOf(error)),
    )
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
}

/** Gives a run with an `outputSchema` a validated `output`. It works with any provider. */
export function apply(ctx: Context, { corrections }: z.infer<typeof Config>): void {
  const hasSchema = ({ turn }: TurnContext): boolean => schemaOf(turn) !== undefined

  // This is not a prompt section, because `{{name}}` in a schema would be read as a variable there.
  ctx.on(
    'agent/request',
    when(hasSchema, async ({ turn }, next) => {
      const instruction = `When you have finished, your last reply must be one JSON value and nothing else. It must fit this JSON Schema:\n${JSON.stringify(schemaOf(turn))}`
      const config = await next()
      return { ...config, system: [config.system, instruction].filter(Boolean).join('\n\n') }
    }),
  )

  ctx.on(
    'agent/output',
    when(hasSchema, (stopping) => checkAnswer(stopping, corrections)),
  )
}
