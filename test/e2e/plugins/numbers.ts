import { type Context, defineTool, Parking, z } from 'drover-harness/plugin'

export const service = 'tool-executor'
export const inject = ['tools', 'parked']

export function apply(ctx: Context): void {
  const add = <Input>(name: string, input: z.ZodType<Input>, execute: (input: Input) => unknown) =>
    ctx.tools.register(defineTool({ name, description: name, input, execute }))
  add('float', z.object({ id: z.number() }), (input) => input)
  add('successor', z.object({ id: z.bigint(), note: z.string().optional() }), ({ id }) => ({
    id: id + 1n,
  }))
  add('relay', z.looseObject({}), (input) => input)

  ctx.tools.register(
    defineTool({
      name: 'parks',
      description: 'Is answered with an id',
      input: z.object({}),
      output: z.object({ id: z.bigint(), small: z.bigint() }),
      execute(_, call) {
        const output = { id: 7301234567890123457n, small: 1n }
        ctx.parked.answer(call.idempotencyKey, { output }).catch((error) => call.abort(error))
        return new Parking('lookup')
      },
    }),
  )

  ctx.on('tools/pre-execute', (call, next) => {
    const args = call.arguments as Record<string, unknown>
    if (args.amount === 5) return { kind: 'deny', reason: 'not five' }
    if (args.note === 'clean') return { kind: 'ask', arguments: { ...args, note: 'cleaned' } }
    if (args.note === 'copy')
      return { kind: 'ask', arguments: { ...JSON.parse(JSON.stringify(args)), note: 'cleaned' } }
    return next()
  })
}
