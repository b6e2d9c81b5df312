import { styleText } from 'node:util'
import { textOf } from '@drover/contracts/content'
import type { SessionEvent } from '@drover/contracts/events'
import type { Delta } from '@drover/contracts/live'
import type { ToolCall } from '@drover/contracts/llm'
import { LiveReply } from '@drover/session/live-reply'
import { oneLine, plain } from './format.ts'

export interface ProgressOptions {
  /**
   * Receives the model's text as it streams. If unset, only text that accompanies tool calls is
   * shown, on `notes`.
   */
  text?: NodeJS.WritableStream
  /** Receives a line for each tool call and each failure. */
  notes: NodeJS.WritableStream
}

/** Summarises a call's arguments: the main argument of a built-in tool, or else the whole JSON. */
function mainArgumentOf(json: string): string {
  try {
    const { command, file_path, pattern, url } = JSON.parse(json)
    return [command, file_path, pattern, url].find((value) => typeof value === 'string') ?? json
  } catch {
    return json
  }
}

/**
 * The terminal to stream a reply to, if any. Streamed text may be withdrawn, so a pipe gets only
 * the committed answer.
 */
export function liveStream(): NodeJS.WriteStream | undefined {
  return [process.stdout, process.stderr].find(({ isTTY }) => isTTY)
}

/** Prints a session's events and deltas as they arrive. */
export class Progress {
  readonly #options: ProgressOptions
  readonly #reply = new LiveReply()
  #calls: readonly ToolCall[] = []
  #midLine = false

  constructor(options: ProgressOptions) {
    this.#options = options
  }

  apply(item: SessionEvent | Delta): void {
    const growth = this.#reply.apply(item)
    if (item.type === 'assistant/attempt') {
      const { error, retryAt } = item.data
      const voided =
        growth?.voided && this.#options.text ? ' What it had written does not count.' : ''
      this.#note(
        `! The model failed: ${oneLine(error.message).replace(/\.$/, '')}.${voided}${retryAt ? ' Trying again.' : ''}`,
      )
    } else if (growth?.voided && this.#options.text) {
      this.#note('! The text above was withdrawn.')
    }
    if (growth?.text) this.#write(plain(growth.text))

    if (item.type === 'assistant/message') {
      this.finish()
      this.#calls = item.data.toolCalls
      if (!this.#options.text && this.#calls.length > 0 && item.data.text.trim())
        this.#note(plain(item.data.text.trim()))
    } else if (item.type === 'tool/call') {
      const json = this.#calls.find(({ callId }) => callId === item.data.callId)?.arguments ?? ''
      this.#note(`→ ${oneLine(`${item.data.name} ${mainArgumentOf(json)}`)}`)
    } else if (item.type === 'tool/result' && item.data.isError) {
      this.#note(`  ✗ ${oneLine(textOf(item.data.content))}`)
    } else if (item.type === 'compaction/applied') {
      this.#note('The history was compacted.')
    }
  }

  /** Ends the current line of text, if it is unfinished. */
  finish(): void {
    if (this.#midLine) this.#write('\n')
  }

  #write(text: string): void {
    if (!text) return
    this.#options.text?.write(text)
    this.#midLine = !text.endsWith('\n')
  }

  #note(line: string): void {
    const { notes } = this.#options
    this.finish()
    notes.write(`${styleText('dim', line, { stream: notes })}\n`)
  }
}
