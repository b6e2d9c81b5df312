import type { JobEnding } from '@drover/contracts/background-jobs'
import type { Content } from '@drover/contracts/content'
import type { EventData, SessionEvent } from '@drover/contracts/events'
import type { Todo } from '@drover/contracts/todos'

/** A background job. It is replaced and never changed, so a view can compare by identity. */
export interface Job {
  id: string
  callId: string
  command: string
  startedAt: string
  ending?: JobEnding
  /** Set if it was running in the source of this fork, where it stayed. */
  isLeftBehind?: boolean
  /** What it printed last, which the agent had not read when it ended. */
  output?: string
}

/** What it takes to edit or retry a turn. */
export interface Turn {
  /** The seq of its `turn/start`. */
  seq: number
  /** The messages that it took from callers, as they were sent. */
  messages: Content[]
  madeCalls: boolean
  /** The text of its last reply. */
  answer?: string
}

/** What the views look up in a log, beside its transcript. */
export class Outline {
  /** By number. */
  readonly turns = new Map<number, Turn>()
  /** By the id of the call that started each. */
  readonly jobs = new Map<string, Job>()
  /** Every message that the inbox accepted, by id. */
  readonly messages = new Map<string, EventData<'inbox/added'>>()
  /** The dropped messages that nobody has sent again, as JSON, by id. */
  readonly unsent = new Map<string, string>()
  /** The turn that each message opened, by the seq of its `user/message`. */
  readonly openers = new Map<number, Turn>()
  /** The list from the last successful `todo_write`. */
  todos: readonly Todo[] = []
  /** The arguments that a policy or an approver gave a call in place of the model's, by its id. */
  readonly rewritten = new Map<string, string>()
  #turn: Turn | undefined

  apply(event: SessionEvent): void {
    const { type, data, seq } = event
    switch (type) {
      case 'inbox/added':
        this.messages.set(data.id, data)
        this.#markSent(data.content)
        break
      case 'inbox/dropped':
        for (const id of data.ids)
          this.unsent.set(id, JSON.stringify(this.messages.get(id)?.content))
        break
      case 'turn/start':
        this.#turn = { seq, messages: [], madeCalls: false }
        this.turns.set(data.turn, this.#turn)
        break
      case 'user/message': {
        const sent = this.messages.get(data.id ?? '')
        if (!this.#turn || !sent || sent.source) break
        if (this.#turn.messages.length === 0 && this.#turn.answer === undefined)
          this.openers.set(seq, this.#turn)
        this.#turn.messages.push(sent.content)
        break
      }
      case 'assistant/message':
        if (!this.#turn) break
        this.#turn.madeCalls ||= data.toolCalls.length > 0
        this.#turn.answer = data.text
        break
      case 'tool/result':
        if (!data.isError) this.todos = (data.facts?.['todo/list'] as Todo[]) ?? this.todos
        if (data.arguments) this.rewritten.set(data.callId, data.arguments)
        break
      case 'tool/start':
      case 'approval/decided':
        if (data.arguments) this.rewritten.set(data.callId, data.arguments)
        break
      case 'background-job/started': {
        const { job: id, callId, command } = data
        this.jobs.set(callId, { id, callId, command, startedAt: event.time })
        break
      }
      case 'background-job/output':
        this.#updateJob(data.job, { output: data.text })
        break
      case 'background-job/ended':
        this.#updateJob(data.job, { ending: data })
        break
      case 'session/forked':
        for (const { id } of this.runningJobs) this.#updateJob(id, { isLeftBehind: true })
        break
    }
  }

  get runningJobs(): Job[] {
    return [...this.jobs.values()].filter((job) => !job.ending && !job.isLeftBehind)
  }

  #updateJob(id: string, change: Partial<Job>): void {
    const job = [...this.jobs.values()].findLast((known) => known.id === id)
    if (job) this.jobs.set(job.callId, { ...job, ...change })
  }

  #markSent(content: Content): void {
    if (this.unsent.size === 0) return
    const json = JSON.stringify(content)
    const [id] = this.unsent.entries().find(([, dropped]) => dropped === json) ?? []
    if (id) this.unsent.delete(id)
  }
}
