import { type Context, textOf } from 'drover-harness/plugin'

export const service = 'tool-executor'

const redact = (text: string): string =>
  text
    .replace(/\b(?:\d[ -]?){12,18}\d\b/g, '[card]')
    .replace(/(?<=:\/\/[^\s:/@]{1,64}:)[^\s@]+(?=@)/g, '[password]')

export function apply(ctx: Context): void {
  ctx.on('tools/post-execute', async (_, next) => {
    const { presentation, ...result } = await next()
    return {
      ...result,
      content: redact(textOf(result.content)),
      presentation:
        presentation?.kind === 'table'
          ? { ...presentation, rows: presentation.rows.map((row) => row.map(redact)) }
          : undefined,
    }
  })
}
