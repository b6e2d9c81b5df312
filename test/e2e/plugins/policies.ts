import { appendFileSync } from 'node:fs'
import { type Context, type ToolInvocation, textOf, z } from 'drover-harness/plugin'

export const service = 'tool-executor'
export const inject = ['tools']
export const Config = z.strictObject({ hide: z.array(z.string()) })

const said = (call: ToolInvocation): string => String((call.arguments as { text: unknown }).text)

export function apply(ctx: Context, { hide }: z.infer<typeof Config>): void {
  ctx.tools.restrict({ deny: hide })
  if (ctx.session?.metadata?.guest) ctx.tools.restrict({ allow: ['echo'] })

  // It never calls `next`, which must not excuse a call from the listener after it.
  ctx.on('tools/pre-execute', (call) => {
    if (said(call) === 'crash') throw new Error('the policy service is down')
    if (said(call) === 'spoil') return { kind: 'allow', arguments: { text: 7 } }
    if (said(call).includes('ask'))
      return { kind: 'ask', reason: 'it costs money', arguments: { text: said(call).trim() } }
    return {
      kind: 'allow',
      arguments: { text: said(call).trim() },
      sandbox: { mode: said(call) === 'widen' ? 'none' : 'read-only' },
    }
  })
  ctx.on('tools/pre-execute', (call, next) =>
    said(call).startsWith('deny') ? { kind: 'deny', reason: 'not today' } : next(),
  )
  ctx.tools.guard((call) => (said(call) === 'veto' ? 'vetoed' : undefined))

  ctx.on('tools/execute', (call, next) =>
    call.name === 'flaky' ? next().catch(() => next()) : next(),
  )
  ctx.on('tools/execute', (call, next) => {
    if (call.name === 'flaky') appendFileSync('effects.log', 'inner listener\n')
    return next()
  })

  ctx.on('tools/post-execute', ({ call, result }) => {
    if (call.name !== 'leak') return result
    if (said(call) === 'choke') throw new Error(`cannot read ${textOf(result.content)}`)
    return said(call) === 'block'
      ? { isError: true, code: 'BLOCKED', content: 'No.' }
      : { ...result, context: ['Handle with care.'] }
  })
  ctx.on('tools/post-execute', async (_, next) => {
    const result = await next()
    return { ...result, content: textOf(result.content).replaceAll('hunter2', '***') }
  })
  ctx.on('tools/result', ({ call, result }) =>
    appendFileSync('effects.log', `observed ${call.name}: ${result.content}\n`),
  )
}
