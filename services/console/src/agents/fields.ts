/** The fields of a definition, and how each is written as text. */
import type { AgentDefinition } from '@drover/client'

interface Codec {
  write(value: unknown): string
  /** The text is not empty. What it cannot read stays text, so that the schema refuses it. */
  read(text: string): unknown
}

/** An empty list must differ from one that is left out, and so has the base's entries. */
const NONE = 'none'

const CODECS = {
  line: { write: String, read: (text) => text.trim() },
  text: { write: String, read: (text) => text },
  number: { write: String, read: (text) => (Number.isFinite(+text) ? +text : text) },
  flag: { write: (value) => (value ? 'yes' : 'no'), read: (text) => text === 'yes' },
  names: {
    write: (names) => (names as string[]).join(', ') || NONE,
    read: (text) => (text.trim().toLowerCase() === NONE ? [] : (text.match(/[^\s,]+/g) ?? [])),
  },
  quoted: {
    write: (texts) => (texts as string[]).map((text) => JSON.stringify(text)).join(', ') || NONE,
    read(text) {
      try {
        return text.trim().toLowerCase() === NONE ? [] : JSON.parse(`[${text}]`)
      } catch {
        return text
      }
    },
  },
} satisfies Record<string, Codec>

export interface Field {
  /** Its key in a definition, such as `budget.cost`. The server's refusals name it so too. */
  path: string
  label: string
  kind: keyof typeof CODECS
  hint?: string
  choices?: readonly string[]
}

const field = (path: string, label: string, kind: Field['kind'], more?: Partial<Field>): Field => ({
  path,
  label,
  kind,
  ...more,
})

export const BASE = field('extends', 'Base', 'line', {
  hint: 'It can do nothing that its base cannot',
})
export const MODEL = field('model', 'Model', 'line')
export const DESCRIPTION = field('description', 'Description', 'line', {
  hint: 'With one, other agents can use it as a subagent',
})
export const PROMPT = field('prompt', 'Prompt', 'text')

/** The fields that most agents leave to their base. */
export const SETTINGS: Record<string, Field[]> = {
  Tools: [
    field('tools.allow', 'Only these tools', 'names', {
      hint: `Such as read, grep, mcp_* or ${NONE}`,
    }),
    field('tools.add', 'Also these tools', 'names'),
    field('tools.ask', 'Ask before', 'names', { hint: "Added to the base's list" }),
    field('tools.deny', 'Never use', 'names', { hint: "Added to the base's list" }),
    field('callerTools.allow', "Caller's tools", 'names'),
    field('callerTools.timeoutSeconds', "Seconds for a caller's tool", 'number'),
  ],
  'Model parameters': [
    field('params.temperature', 'Temperature', 'number'),
    field('params.topP', 'Top P', 'number'),
    field('params.maxTokens', 'Tokens in a reply', 'number'),
    field('params.reasoningEffort', 'Reasoning effort', 'line', {
      choices: ['none', 'minimal', 'low', 'medium', 'high', 'max'],
    }),
    field('params.stop', 'Stop sequences', 'quoted', {
      hint: 'In quotes, such as "END", "\\n\\n"',
    }),
    field('fallbacks', 'Fallback models', 'names'),
  ],
  'Limits on a turn': [
    field('maxSteps', 'Steps', 'number'),
    field('maxParallelToolCalls', 'Tool calls at once', 'number'),
    field('budget.cost', 'Cost in US dollars', 'number'),
    field('budget.tokens', 'Tokens', 'number'),
    field('budget.seconds', 'Seconds', 'number'),
  ],
  'Approvals and sandbox': [
    field('approvals.expireSeconds', 'Seconds until an approval expires', 'number'),
    field('approvals.distinctApprover', 'Someone else must approve', 'flag', {
      choices: ['yes', 'no'],
    }),
    field('sandbox.mode', 'Sandbox', 'line', { choices: ['read-only', 'workspace-write', 'none'] }),
    field('sandbox.network', 'Hosts that commands may reach', 'names'),
  ],
}

export const FIELDS = [BASE, MODEL, DESCRIPTION, PROMPT, ...Object.values(SETTINGS).flat()]

/** The text of each field that a person has changed, by its path. */
export type Edits = Record<string, string>

type Tree = Record<string, unknown>

/** A field's value as text. It is empty if the definition leaves the field to its base. */
export function textOf(definition: AgentDefinition | undefined, { path, kind }: Field): string {
  const value = path.split('.').reduce<unknown>((tree, key) => (tree as Tree)?.[key], definition)
  return value === undefined ? '' : CODECS[kind].write(value)
}

function withValue(tree: Tree, [key = '', ...rest]: string[], value: unknown): Tree | undefined {
  const inner = rest.length > 0 ? withValue((tree[key] ?? {}) as Tree, rest, value) : value
  const entries = Object.entries({ ...tree, [key]: inner }).filter(([, kept]) => kept !== undefined)
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

/** Applies edits, and leaves every other field exactly as it was. The server checks the result. */
export function edited(definition: AgentDefinition, edits: Edits): AgentDefinition {
  let tree: Tree = definition
  for (const { path, kind } of FIELDS) {
    const text = edits[path]
    if (text === undefined) continue
    const value = text.trim() === '' ? undefined : CODECS[kind].read(text)
    tree = withValue(tree, path.split('.'), value) ?? {}
  }
  return tree as AgentDefinition
}

/** The fields in which two definitions differ, with both texts. */
export function differences(before: AgentDefinition | undefined, after: AgentDefinition) {
  return FIELDS.map((field) => ({
    field,
    before: textOf(before, field),
    after: textOf(after, field),
  })).filter((change) => change.before !== change.after)
}

/** Sorts the parts of the server's refusal by the field that each names. */
export function problemsIn(refusal: string): Record<string, string> {
  const named = refusal.matchAll(
    /(?:^(?:body: )?|; )([\w.]+)(?:\[\d+\])?: (.*?)(?=; [\w.[\]]+: |$)/g,
  )
  return Object.fromEntries([...named].map(([, path, problem]) => [path, problem]))
}
