import { type Context, textOf, z } from 'drover-harness/plugin'

declare module 'drover-harness/plugin' {
  interface SessionEventMap {
    'steering/checked': { steps: number }
  }
}

export const service = 'agent-loop'
export const inject = ['systemPrompt', 'sessions']

export function apply(ctx: Context): void {
  ctx.systemPrompt.section({
    name: 'last',
    order: 900,
    text: ({ turn }) => `This is turn ${turn.number} for {{user}}.`,
  })
  ctx.systemPrompt.variable('user', ({ turn }) => `${turn.principal} {{agent}}`)
  ctx.sessions.define('steering/checked', z.object({ steps: z.int() }))

  ctx.on('agent/pre-step', (step, next) => {
    const text = step.messages.map(({ content }) => textOf(content)).join()
    if (text === 'reject') return { kind: 'reject', reason: 'off topic' }
    if (text === 'crash') throw new Error('the filter is down')
    const messages = step.messages.map((message) => ({
      ...message,
      content: textOf(message.content).replaceAll('darn', 'd**n'),
    }))
    return next({
      ...step,
      messages: text.includes('remember')
        ? [{ content: 'Recalled.', source: 'memory' }, ...messages]
        : messages,
    })
  })
  ctx.on('agent/request', async ({ step, attempt }, next) => {
    const config = await next()
    const tools =
      step % 2 === 0 ? config.tools.filter(({ name }) => name !== 'whoami') : config.tools
    return {
      ...config,
      tools,
      params: { temperature: step / 10 },
      model: attempt > 1 ? 'openai/second-choice' : config.model,
    }
  })
  ctx.on('agent/request-error', ({ error, attempt }, next) =>
    error.status === 400 && attempt === 1 ? { kind: 'retry' } : next(),
  )
  ctx.on('agent/turn-stopping', ({ session, turn, steer, append }) => {
    const steps = turn.step?.number ?? 0
    append('steering/checked', { steps })
    if (session.metadata?.strict && steps === 1) steer('Check your work.')
  })
}
