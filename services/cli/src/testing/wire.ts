/** How the scripted model writes a reply in each protocol. */
import type { ServerResponse } from 'node:http'

/** Writes the parts of one reply, in the order of its methods. */
export interface Writer {
  reasoning(text: string): void
  text(text: string): void
  call(name: string, json: string): void
  /** `reason` is a `finish_reason` of Chat Completions. */
  end(reason: string): void
}

const TOKENS = { input: 10, output: 5 }

export function chatWriter(response: ServerResponse): Writer {
  const frame = (delta: object, more = {}, finish_reason: string | null = null): boolean =>
    response.write(
      `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }], ...more })}\n\n`,
    )
  let calls = 0
  frame({ role: 'assistant', content: '' })
  return {
    reasoning: (text) => frame({ reasoning_content: text }),
    text: (text) => frame({ content: text }),
    call(name, json) {
      const index = calls++
      const called = { name, arguments: json }
      frame({ tool_calls: [{ index, id: `call_${index}`, type: 'function', function: called }] })
    },
    end(reason) {
      const usage = { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output }
      frame({}, { usage }, reason)
      response.end('data: [DONE]\n\n')
    },
  }
}

const INCOMPLETE: Record<string, string | undefined> = {
  length: 'max_output_tokens',
  content_filter: 'content_filter',
}

/** Reasoning is sent as a summary, and in base64 as its `encrypted_content`. */
export function responsesWriter(response: ServerResponse): Writer {
  const output: object[] = []
  let sequence = 0
  let said = ''
  const emit = (type: string, fields: object): boolean =>
    response.write(
      `event: ${type}\ndata: ${JSON.stringify({ type, sequence_number: sequence++, ...fields })}\n\n`,
    )
  const id = (): string => `item_${output.length}`
  const open = (item: object): boolean =>
    emit('response.output_item.added', { output_index: output.length, item: { id: id(), ...item } })
  const add = (kind: string, delta: string): boolean =>
    emit(`response.${kind}.delta`, { output_index: output.length, item_id: id(), delta })
  function close(fields: object): void {
    const item = { id: id(), status: 'completed', ...fields }
    emit('response.output_item.done', { output_index: output.push(item) - 1, item })
  }
  const message = { type: 'message', role: 'assistant' }
  function closeMessage(): void {
    if (said) close({ ...message, content: [{ type: 'output_text', text: said, annotations: [] }] })
    said = ''
  }
  emit('response.created', { response: { status: 'in_progress', output } })
  return {
    reasoning(text) {
      open({ type: 'reasoning', summary: [] })
      add('reasoning_summary_text', text)
      const encrypted_content = Buffer.from(text).toString('base64')
      close({ type: 'reasoning', summary: [{ type: 'summary_text', text }], encrypted_content })
    },
    text(text) {
      if (!said) open({ ...message, content: [] })
      said += text
      add('output_text', text)
    },
    call(name, json) {
      closeMessage()
      const call = { type: 'function_call', call_id: `call_${output.length}`, name }
      open({ ...call, arguments: '' })
      add('function_call_arguments', json)
      close({ ...call, arguments: json })
    },
    end(finish) {
      closeMessage()
      const reason = INCOMPLETE[finish]
      const status = reason ? 'incomplete' : 'completed'
      const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output }
      emit(`response.${status}`, {
        response: { status, incomplete_details: reason && { reason }, output, usage },
      })
      response.end()
    },
  }
}
