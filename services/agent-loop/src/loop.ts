import type { RuntimeContext } from '@drover/runtime/context'
import { Driver } from './driver.ts'
import { TurnHooks } from './turn-hooks.ts'

export const inject = ['llm', 'systemPrompt', 'sessions']

/** Provides the built-in loop as `ctx.agentFactory`. */
export function apply(ctx: RuntimeContext): void {
  const { host, llm, systemPrompt, sessions, log } = ctx
  const services = {
    hooks: host.hooks,
    models: llm.models,
    prompt: systemPrompt.parts,
    sessions,
    log,
  }
  ctx.provide('agentFactory', {
    drive: (session) => new Driver(session, new TurnHooks(session, services)).run(),
  })
}
