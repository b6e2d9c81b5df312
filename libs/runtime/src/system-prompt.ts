import { type Context, Service } from '@deepseek-ai/cordis'
import { Registry, type Scope } from '@drover/kernel/scope'
import type { PromptSection, PromptText, SystemPrompt, TurnContext } from '@drover/plugin'
import { z } from 'zod'
import { AFunction, checkRegistration } from './registration.ts'

const Text = z.union([z.string(), AFunction], 'must be a string or a function')
const SectionFields = z.object({
  name: z.string(),
  order: z.union([z.number(), z.literal([Infinity, -Infinity])], 'must be a number').optional(),
  text: Text,
} satisfies Record<keyof PromptSection, z.ZodType>)
const VariableFields = z.object({
  name: z.string().regex(/^[\w.-]+$/, 'must be letters, digits, "_", "." or "-"'),
  value: Text,
})

/** The registered sections and variables, from which the loop assembles a system prompt. */
export class PromptParts {
  readonly sections = new Registry<PromptSection>()
  readonly variables = new Registry<{ name: string; value: PromptText }>()
  readonly #orders = new WeakMap<readonly PromptSection[], PromptSection[]>()

  async assemble(turn: TurnContext, scope: Scope | undefined): Promise<string> {
    const texts: string[] = []
    for (const { text } of this.#ordered(this.sections.list(scope))) {
      const rendered = typeof text === 'string' ? text : await text(turn)
      if (rendered) texts.push(rendered)
    }
    const prompt = texts.join('\n\n')
    if (!prompt.includes('{{')) return prompt
    const values = new Map<string, string>()
    for (const { name, value } of this.variables.list(scope)) {
      if (prompt.includes(`{{${name}}}`))
        values.set(name, (typeof value === 'string' ? value : await value(turn)) ?? '')
    }
    // Replace in one pass, so that a variable's value is never treated as a template.
    return prompt.replace(
      /\{\{([\w.-]+)\}\}/g,
      (written, name: string) => values.get(name) ?? written,
    )
  }

  /** Sorts the sections. A later section replaces an earlier one of the same name. */
  #ordered(sections: readonly PromptSection[]): PromptSection[] {
    let ordered = this.#orders.get(sections)
    if (!ordered) {
      ordered = [...new Map(sections.map((section) => [section.name, section])).values()]
      this.#orders.set(
        sections,
        ordered.sort((a, b) => (a.order ?? 100) - (b.order ?? 100)),
      )
    }
    return ordered
  }
}

/** Implements `ctx.systemPrompt`. */
export class PromptService extends Service implements SystemPrompt {
  readonly parts = new PromptParts()

  section(section: PromptSection): () => void {
    checkRegistration(SectionFields, section, 'prompt section', section?.name)
    return this.parts.sections.add(this.ctx, section)
  }

  variable(name: string, value: PromptText): () => void {
    checkRegistration(VariableFields, { name, value }, 'prompt variable', name)
    return this.parts.variables.add(this.ctx, { name, value })
  }
}

export function apply(ctx: Context): void {
  const prompt = new PromptService(ctx, 'systemPrompt')
  prompt.section({ name: 'agent', order: 0, text: ({ agent }) => agent.prompt })
  prompt.variable('agent', ({ agent }) => (agent.stored ?? agent).name)
  prompt.variable('tenant', ({ session }) => session.tenant)
  prompt.variable('date', ({ turn }) => turn.startedAt.slice(0, 10))
}
