import type { TurnContext } from './turn.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Adds to agents' system prompts. It takes effect in `agent-loop`. */
    systemPrompt: SystemPrompt
  }
}

/**
 * Builds the system prompt from sections. Each method returns a function that removes what it
 * added. Unloading the plugin removes it too.
 *
 * @example
 * ctx.systemPrompt.section({ name: 'tone', text: 'Answer briefly. Today is {{date}}.' })
 */
export interface SystemPrompt {
  /** Adds a section. It replaces an earlier section of the same name. */
  section(section: PromptSection): () => void
  /** Defines the text that replaces `{{name}}`. `agent`, `tenant` and `date` are predefined. */
  variable(name: string, value: PromptText): () => void
}

/** One part of the system prompt. */
export interface PromptSection {
  name: string
  /** Lower numbers come first. The agent's own prompt is 0, and the default is 100. */
  order?: number
  /** `{{name}}` is replaced by that variable. An undefined variable is left as written. */
  text: PromptText
}

/**
 * Fixed text, or a function that is called before every model request. Text that changes between
 * steps defeats the provider's prompt cache.
 */
export type PromptText =
  string | ((turn: TurnContext) => string | undefined | Promise<string | undefined>)
