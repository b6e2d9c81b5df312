import {
  type Context,
  type Message,
  type ModelRequest,
  type StreamChunk,
  textOf,
} from '@drover/plugin'

const NOTICE =
  '[demo] I am a scripted offline model, and cannot do your task. For a real one, set DEEPSEEK_API_KEY, ANTHROPIC_API_KEY ' +
  'or OPENAI_API_KEY, and DROVER_MODEL=provider/model.'

type Result = Extract<Message, { role: 'tool' }>

interface Reply {
  text: string
  call?: { name: string; arguments: object }
}

const linesOf = ({ content }: Result): string[] => textOf(content).split('\n').filter(Boolean)

function report(result: Result): string {
  const lines = linesOf(result)
  const shown = [...lines.slice(0, 8), ...(lines.length > 8 ? ['...'] : [])].map(
    (line) => `    ${line.slice(0, 100)}`,
  )
  return `\`${result.name}\` ${result.isError ? 'failed' : 'gave'}:\n\n${shown.join('\n') || '    (nothing)'}`
}

/** Lists the workspace, reads its README if it has one, and says what it saw. It changes nothing. */
function reply({ messages, tools }: Readonly<ModelRequest>): Reply {
  const answeredAt = messages.findLastIndex(
    (message) => message.role === 'assistant' && message.toolCalls.length === 0,
  )
  const results = messages.slice(answeredAt + 1).filter((message) => message.role === 'tool')
  const offers = (name: string): boolean => tools.some((tool) => tool.name === name)
  const [listing] = results
  if (!listing && offers('bash')) {
    const call = {
      name: 'bash',
      arguments: { command: 'ls -1p | head -n 100', description: 'List the workspace' },
    }
    return { text: 'To show you a whole turn, I will look around the workspace.', call }
  }
  const readme = listing && linesOf(listing).find((name) => /^readme(\.\w+)?$/i.test(name))
  if (readme && results.length === 1 && offers('read'))
    return {
      text: `Now I will read ${readme}.`,
      call: { name: 'read', arguments: { file_path: readme, limit: 8 } },
    }
  return {
    text: [...results.map(report), 'That was a whole turn. No file was changed.'].join('\n\n'),
  }
}

async function* stream(request: Readonly<ModelRequest>): AsyncGenerator<StreamChunk> {
  const { text, call } = reply(request)
  yield { type: 'text', text: `${NOTICE}\n\n${text}` }
  if (call)
    yield {
      type: 'tool-call',
      index: 0,
      name: call.name,
      arguments: JSON.stringify(call.arguments),
    }
  yield { type: 'usage', usage: { inputTokens: 0, outputTokens: 0, cost: 0 } }
  yield { type: 'finish', reason: 'stop' }
}

export const inject = ['llm']

export function apply(ctx: Context): void {
  // The first adapter with a default model becomes the default, so register after all other
  // plugins.
  ctx.on(
    'service/start',
    () =>
      void ctx.llm.register({
        provider: 'demo',
        defaultModel: 'tour',
        stream: ({ request }) => stream(request),
      }),
  )
}
