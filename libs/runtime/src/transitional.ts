import type { RuntimeContext } from './context.ts'

declare module '@drover/plugin/llm' {
  interface Llm extends Pick<RuntimeContext['llm'], 'models'> {}
}
declare module '@drover/plugin/roster' {
  interface AgentRoster extends Pick<RuntimeContext['roster'], 'has' | 'lacks' | 'locate'> {}
}
declare module '@drover/plugin/sessions' {
  interface Sessions
    extends Pick<RuntimeContext['sessions'], 'check' | 'projections' | 'consumers'> {}
}
declare module '@drover/plugin/system-prompt' {
  interface SystemPrompt extends Pick<RuntimeContext['systemPrompt'], 'parts'> {}
}
declare module '@drover/plugin/tools' {
  interface Tools extends Pick<RuntimeContext['tools'], 'registry'> {}
}
