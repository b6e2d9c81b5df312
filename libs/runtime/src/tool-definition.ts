import { JsonObject } from '@drover/contracts/content'
import { messageOf } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import { ToolName } from '@drover/contracts/tools'
import type { ToolDefinition } from '@drover/plugin'
import { z } from 'zod'
import { AFunction, ASchema } from './registration.ts'

/** The JSON Schema that the model is shown. */
export function inputSchemaOf({
  input,
  inputSchema,
}: Pick<ToolDefinition, 'input' | 'inputSchema'>): JsonObject {
  const { $schema: _, ...schema } =
    inputSchema ??
    z.toJSONSchema(input, {
      io: 'input',
      unrepresentable: 'any',
      override({ zodSchema, jsonSchema }) {
        if (zodSchema._zod.def.type === 'bigint') jsonSchema.type = 'integer'
      },
    })
  return schema
}

const Flag = z.boolean('must be true or false').optional()

/** `satisfies` makes the build fail if `ToolDefinition` gains a field that is not checked here. */
export const ToolFields = z.object({
  name: ToolName,
  description: z.string(),
  instructions: z.string().optional(),
  input: ASchema,
  inputSchema: JsonObject.optional(),
  earlierHashes: z.array(z.string()).optional(),
  output: ASchema.optional(),
  isConcurrencySafe: Flag,
  idempotent: Flag,
  usesWorkspace: Flag,
  changesOnlyFiles: AFunction.optional(),
  isSelfContained: Flag,
  optIn: Flag,
  pool: Id.optional(),
  timeoutMs: z.number().positive().optional(),
  execute: AFunction,
  render: AFunction.optional(),
  present: AFunction.optional(),
  facts: AFunction.optional(),
  hasPublicFacts: Flag,
} satisfies Record<keyof ToolDefinition, z.ZodType>)

function schemaProblem(tool: Pick<ToolDefinition, 'input' | 'inputSchema'>): string | undefined {
  try {
    const { type = 'object' }: JsonObject = JSON.parse(JSON.stringify(inputSchemaOf(tool)))
    return [type].flat().includes('object')
      ? undefined
      : 'must describe an object, since that is what a model sends'
  } catch (error) {
    return `cannot be written as JSON Schema: ${messageOf(error)}`
  }
}

/** A tool whose input schema can also be sent to a model. */
export const PublishedTool = ToolFields.superRefine(({ input, inputSchema }, issues) => {
  const message = schemaProblem({ input: input as z.ZodType, inputSchema })
  if (message)
    issues.addIssue({ code: 'custom', path: [inputSchema ? 'inputSchema' : 'input'], message })
})
