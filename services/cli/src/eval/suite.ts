/** Reads a file of checks. */
import { JsonObject } from '@drover/contracts/content'
import { DroverError, describeIssues, messageOf } from '@drover/contracts/errors'
import { AgentRef } from '@drover/contracts/ids'
import { mapLeaves, parseJson } from '@drover/contracts/json'
import { errorsOf } from '@drover/kernel/json-schema-drafts'
import { sources } from '@drover/kernel/sources'
import { parseYaml } from '@drover/kernel/yaml'
import { isCollection, isNode, LineCounter, parseAllDocuments } from 'yaml'
import { z } from 'zod'

/** Adds what `test` throws as the field's issue. */
function accepted<Value>(test: (value: Value) => unknown) {
  return (value: Value, issues: z.RefinementCtx): void => {
    try {
      test(value)
    } catch (error) {
      issues.addIssue(messageOf(error))
    }
  }
}

/** Ignores letter case, and how an accent is encoded. */
export function search(pattern: string, text: string): string | undefined {
  return new RegExp(pattern.normalize(), 'i').exec(text.normalize())?.[0]
}

const Text = z.string('must be text. Put it in quotes').trim().min(1, 'must not be empty')
const Tool = Text.regex(/^[\w-]+$/, "must be one tool's name")
const Pattern = z
  .string('must be text. Put it in quotes')
  .min(1)
  .superRefine(accepted((pattern) => search(pattern, '')))
const Schema = JsonObject.superRefine(accepted((schema) => errorsOf(JSON.stringify(schema))))

const Common = z.strictObject({
  name: Text.optional(),
  when: z
    .strictObject({
      turn: z.int().positive().optional(),
      prompt: Pattern.optional(),
      recorded: Tool.optional(),
    })
    .optional(),
})

const KINDS = {
  called: Common.extend({ called: Tool, with: JsonObject.optional(), before: Tool.optional() }),
  notCalled: Common.extend({ notCalled: Tool, with: JsonObject.optional() }),
  matches: Common.extend({ matches: Pattern }),
  notMatches: Common.extend({ notMatches: Pattern }),
  schema: Common.extend({ schema: Schema }),
  command: Common.extend({ command: Text, agent: AgentRef.optional() }),
  maxSteps: Common.extend({ maxSteps: z.int().positive() }),
  maxCost: Common.extend({ maxCost: z.number('must be US dollars, such as 0.05').min(0) }),
  rubric: Common.extend({ rubric: Text }),
}
type Kind = keyof typeof KINDS

export type Check = z.infer<(typeof KINDS)[Kind]> & { name: string; line: number }

const SuiteFile = z.strictObject(
  {
    judge: Text.regex(/^[^/]+\/./, 'must be written provider/model').optional(),
    checks: z.array(z.unknown(), 'must be a list').min(1, 'must not be empty').max(100),
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'it must have the key "checks"' : undefined) },
)

export interface Suite {
  file?: string
  /** The model that judges rubrics. By default, that of the agent `default`. */
  judge?: string
  checks: Check[]
  /** A message for each check that is wrong. The others still run. */
  problems: string[]
}

function parseCheck(value: unknown, line: number): Check {
  const kinds = Object.keys(KINDS) as Kind[]
  const [kind, other] = kinds.filter((name) => Object.hasOwn(Object(value), name))
  if (!kind) throw new Error(`a check needs one of these keys: ${kinds.join(', ')}`)
  if (other) throw new Error(`"${kind}" and "${other}" are two checks. Start each with "- "`)
  const parsed = KINDS[kind].safeParse(value)
  if (!parsed.success) throw new Error(describeIssues(parsed.error))
  const { name, when, ...rule } = parsed.data
  const words = Object.entries(rule).map(([key, part]) =>
    key === 'schema' ? key : `${key} ${typeof part === 'string' ? part : JSON.stringify(part)}`,
  )
  return { ...parsed.data, name: name ?? words.join(' '), line }
}

/** Returns a file's value with its long integers intact, and a way to find any part's line. */
function readYaml(file: string): { value: unknown; lineAt(path: readonly PropertyKey[]): number } {
  const text = sources.read(file).replace(/\r\n?/g, '\n')
  try {
    if (parseYaml(text).length > 1) throw new Error('it must be one document, with no "---" inside')
  } catch (error) {
    throw new DroverError('INVALID_CONFIG', `${file}: ${messageOf(error)}`)
  }
  const lineCounter = new LineCounter()
  const documents = [...parseAllDocuments(text, { lineCounter, merge: true, intAsBigInt: true })]
  const document = documents.find(({ contents }) => isCollection(contents))
  return {
    value: mapLeaves(document?.toJS(), (leaf) =>
      typeof leaf === 'bigint' ? parseJson(`${leaf}`) : leaf,
    ),
    lineAt(path) {
      const node = document?.getIn(path, true)
      return lineCounter.linePos((isNode(node) && node.range?.[0]) || 0).line || 1
    },
  }
}

/** Throws if the file as a whole cannot be read. */
export function readSuite(file: string): Suite {
  const { value: whole, lineAt } = readYaml(file)
  const parsed = SuiteFile.safeParse(whole)
  if (!parsed.success) {
    const [issue] = parsed.error.issues
    const line = lineAt(
      issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : (issue?.path ?? []),
    )
    throw new DroverError(
      'INVALID_CONFIG',
      `${file}: line ${line}: ${describeIssues(parsed.error)}`,
    )
  }
  const suite: Suite = { file, judge: parsed.data.judge, checks: [], problems: [] }
  for (const [index, value] of parsed.data.checks.entries()) {
    const line = lineAt(['checks', index])
    try {
      suite.checks.push(parseCheck(value, line))
    } catch (error) {
      suite.problems.push(`${file}: line ${line}: ${messageOf(error)}`)
    }
  }
  return suite
}
