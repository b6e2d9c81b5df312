import type { ErrorInfo } from '@drover/contracts/errors'
import type { CoreEventMap, SessionEvent } from '@drover/contracts/events'
import type { Delta } from '@drover/contracts/live'
import type { ToolCall, Usage } from '@drover/contracts/llm'
import type { TurnEndReason } from '@drover/contracts/runs'

/** A tool call, with the events that have happened to it so far. */
export interface CallEntry extends ToolCall {
  kind: 'call'
  status: 'pending' | 'running' | 'waiting' | 'done' | 'failed'
  asked?: SessionEvent<'approval/asked'>
  decided?: SessionEvent<'approval/decided'>
  parked?: SessionEvent<'tool/parked'>
  result?: SessionEvent<'tool/result'>
  /** The end of the live output, while the call runs. */
  progress?: string
}

/** The end of a turn. */
export interface TurnEntry {
  kind: 'turn'
  seq: number
  turn: number
  reason: TurnEndReason
  error?: ErrorInfo
  usage: Usage
  /** How long the turn took. */
  ms: number
}

/** One item of a transcript. */
export type Entry = { kind: 'event'; event: SessionEvent } | CallEntry | TurnEntry

/** Whether a built-in event gets an entry of its own. Every plugin's event gets one. */
const SHOWN: Record<string, boolean> = {
  'session/created': false,
  'session/forked': true,
  'session/renamed': false,
  'inbox/added': false,
  'inbox/dropped': true,
  'cancel/requested': false,
  'turn/start': false,
  'turn/end': false,
  'run/finished': false,
  'step/start': false,
  'step/end': false,
  'user/message': true,
  'request/header': false,
  'assistant/attempt': true,
  'assistant/message': true,
  'tool/call': false,
  'tool/start': false,
  'tool/parked': false,
  'tool/answered': false,
  'tool/result': false,
  'approval/asked': false,
  'approval/decided': false,
  'subagent/merged': false,
  'rerun/diverged': false,
  'cap/warned': false,
  'compaction/requested': false,
  'compaction/summarising': false,
  'compaction/summarised': false,
  'compaction/applied': true,
  'compaction/skipped': false,
  'background-job/started': false,
  'background-job/kill-requested': false,
  'background-job/output': false,
  'background-job/ended': false,
  'background-job/read': false,
} satisfies Record<keyof CoreEventMap, boolean>
const PROGRESS_CHARS = 8000

/**
 * A session as a list of entries for a person to read. An entry is replaced and never changed, so a
 * view can compare by identity to find what to draw again.
 */
export class Transcript {
  readonly entries: Entry[] = []
  /** The index in `entries` of each call of the open step. */
  readonly #calls = new Map<string, number>()
  #turnStart = 0

  /** Updates `entries` with the next event or live delta. */
  apply(item: SessionEvent | Delta): void {
    if ('seq' in item && (SHOWN[item.type] ?? true))
      this.entries.push({ kind: 'event', event: item })
    switch (item.type) {
      case 'turn/start':
        this.#turnStart = Date.parse(item.time)
        break
      case 'turn/end':
        this.entries.push({
          kind: 'turn',
          seq: item.seq,
          ...item.data,
          ms: Date.parse(item.time) - this.#turnStart,
        })
        break
      case 'assistant/message':
        this.#calls.clear()
        for (const call of item.data.toolCalls)
          this.#calls.set(
            call.callId,
            this.entries.push({ kind: 'call', status: 'pending', ...call }) - 1,
          )
        break
      case 'tool/call':
      case 'tool/answered':
        this.#update(item.data.callId, () => ({ status: 'running' }))
        break
      case 'approval/asked':
        this.#update(item.data.callId, () => ({ status: 'waiting', asked: item }))
        break
      case 'approval/decided':
        this.#update(item.data.callId, () => ({ status: 'running', decided: item }))
        break
      case 'tool/parked':
        this.#update(item.data.callId, () => ({ status: 'waiting', parked: item }))
        break
      case 'tool/progress':
        this.#update(item.data.callId, ({ result, progress = '' }) =>
          result ? {} : { progress: (progress + item.data.text).slice(-PROGRESS_CHARS) },
        )
        break
      case 'tool/result':
        this.#update(item.data.callId, () => ({
          status: item.data.isError ? 'failed' : 'done',
          result: item,
          progress: undefined,
        }))
        break
    }
  }

  #update(callId: string, change: (call: CallEntry) => Partial<CallEntry>): void {
    const index = this.#calls.get(callId) ?? -1
    const call = this.entries[index]
    if (call?.kind === 'call') this.entries[index] = { ...call, ...change(call) }
  }
}
