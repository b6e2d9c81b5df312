import type { Context } from '@deepseek-ai/cordis'
import type { LlmService } from './llm.ts'
import type { Roster } from './roster.ts'
import type { SessionService } from './sessions.ts'
import type { PromptService } from './system-prompt.ts'
import type { ToolService } from './tools.ts'

/** `ctx` as a service's own rows see it: with the implementations behind the public interfaces. */
export interface RuntimeContext extends Context {
  llm: LlmService
  roster: Roster
  sessions: SessionService
  systemPrompt: PromptService
  tools: ToolService
}
