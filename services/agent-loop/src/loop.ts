import type { Context } from '@deepseek-ai/cordis'
import { Driver } from './driver.ts'
import { TurnHooks } from './turn-hooks.ts'

export const inject = ['llm', 'systemPrompt', 'sessions']

/** The loop that ships. */
export function apply(ctx: Context): void {
  const services = { hooks: ctx.host.hooks, models: ctx.llm.models, prompt: ctx.systemPrompt.parts, sessions: ctx.sessions }
  ctx.provide('agentFactory', { drive: (session) => new Driver(session, new TurnHooks(session, services)).run() })
}
