import type { CallResult, PendingCall } from '@drover/contracts/calls'
import { roundFractions } from '@drover/contracts/json'

/** A schema from any library that implements Standard JSON Schema, such as zod 4. */
export interface Schema<Value> {
  '~standard': {
    jsonSchema: { input(options: { target: 'draft-2020-12' }): Record<string, unknown> }
    validate(value: unknown): Validated<Value> | Promise<Validated<Value>>
  }
}

type Validated<Value> =
  { value: Value; issues?: undefined } | { issues: readonly { message: string }[] }

/** A call as its tool gets it. `signal` is the one that `run` was given. */
type ToolCall = PendingCall & { session: string; signal?: AbortSignal }

/** A tool that runs in this program. Pass it to `Drover.run`. */
export interface Tool<Input = unknown> {
  name: string
  /** Tells the model what the tool does and when to use it. */
  description?: string
  /** The arguments, as a zod schema or a JSON Schema. By default, any object. */
  inputSchema?: Schema<Input> | { [keyword: string]: unknown; '~standard'?: undefined }
  /** A call that takes longer ends as TOOL_OUTCOME_UNKNOWN, and its answer is dropped. */
  timeoutMs?: number
  /**
   * Runs a call. The model gets what it returns, or the message of what it throws. If this program
   * dies first and repeats the run, the call comes again with the same `id`. Without this,
   * the run waits until another client has answered.
   */
  execute?(input: Input, call: ToolCall): unknown
}

/**
 * Returns the tool unchanged, with the type of its input inferred from its schema.
 *
 * @example
 * const weather = tool({
 *   name: 'weather',
 *   inputSchema: z.object({ city: z.string() }),
 *   execute: ({ city }) => forecasts.get(city),
 * })
 */
export function tool<Input = Record<string, unknown>>(definition: Tool<Input>): Tool<Input> {
  return definition
}

export function jsonSchemaOf(schema: Schema<unknown>): Record<string, unknown> {
  return schema['~standard'].jsonSchema.input({ target: 'draft-2020-12' })
}

/** Applies the defaults, transforms and refinements that JSON Schema cannot express. */
export async function parse<Value>(
  schema: Schema<Value>,
  value: unknown,
): Promise<{ value: Value } | { problem: string }> {
  const checked = await schema['~standard'].validate(roundFractions(value))
  return checked.issues
    ? { problem: checked.issues.map(({ message }) => message).join('; ') }
    : checked
}

const isSchema = (schema: Tool['inputSchema']): schema is Schema<unknown> =>
  schema?.['~standard'] !== undefined

/** The tool as the server is told of it. */
export function describe({ name, description, inputSchema, timeoutMs }: Tool): object {
  const schema = isSchema(inputSchema) ? jsonSchemaOf(inputSchema) : inputSchema
  return { name, description, inputSchema: schema, timeoutMs }
}

/** Runs one call. It never rejects: a failure is the call's result. */
export async function execute(tool: Tool, call: ToolCall): Promise<CallResult> {
  try {
    const { inputSchema } = tool
    const input = isSchema(inputSchema)
      ? await parse(inputSchema, call.arguments)
      : { value: call.arguments }
    if ('problem' in input) return { error: `The arguments are not valid: ${input.problem}` }
    const output = (await tool.execute?.(input.value, call)) ?? null
    // Output that cannot be sent, such as a cycle, fails the call and not the run.
    if (JSON.stringify(output) === undefined) throw new TypeError('its output is not JSON')
    return { output }
  } catch (error) {
    return { error: (error instanceof Error ? error.message : String(error)) || 'The tool failed.' }
  }
}
