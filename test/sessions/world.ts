/** The real loop, its plugins and the gateway's projection, on an in-memory log with faults. */
import { Context } from '@deepseek-ai/cordis'
import { Driver } from '@drover/agent-loop/driver'
import { Hold } from '@drover/agent-loop/hold'
import { TurnHooks } from '@drover/agent-loop/turn-hooks'
import { AgentConfig } from '@drover/contracts/agent'
import { CORE_EVENTS, stamp } from '@drover/contracts/events'
import { GetHeads } from '@drover/contracts/store'
import { Hooks } from '@drover/kernel/hooks'
import { Histories } from '@drover/llm-gateway/histories'
import * as budget from '@drover/plugins/budgets/loop'
import * as compaction from '@drover/plugins/compaction/loop'
import * as results from '@drover/plugins/compaction/results'
import { addToChecksum } from '@drover/session/checksum'
import { projectRequest } from '@drover/session/conversation'
import { messageTokens } from '@drover/session/size'
import { fold } from '@drover/session/state'
import { expect } from 'vitest'
import { randomFrom } from './random.ts'

const WINDOW = 4000
export const SEEDS = Number(process.env.SEEDS ?? 40)
const info: any = { tenant: 't', id: 's', uid: 'u', agent: 'a' }
const agent = { ...AgentConfig.parse({ maxSteps: 6 }), name: 'a' }
const catalog = [
  { name: 't', description: '', inputSchema: {}, hash: 'h', isConcurrencySafe: true, optIn: false },
]
const route = { provider: 'p', model: 'm', contextWindow: WINDOW }

function expectPaired(messages) {
  let open: string[] = []
  for (const message of messages) {
    if (message.role === 'tool') expect(message.callId).toBe(open.shift())
    else expect(open).toEqual([])
    if (message.role === 'assistant') open = message.toolCalls.map(({ callId }) => callId)
  }
  expect([open, messages[0].role, messages.at(-1).role]).toEqual([
    [],
    'user',
    expect.not.stringMatching('assistant'),
  ])
}

export class World {
  readonly log: any[] = []
  readonly random: ReturnType<typeof randomFrom>
  readonly services: any
  readonly faults: unknown[] = []
  disturbances = 40
  hold: Hold | undefined
  crashed = false
  histories: Histories
  previous = { checkpoint: 0, messages: [] as readonly unknown[] }

  constructor(seed: number) {
    this.random = randomFrom(seed)
    const read = async (_, { after = 0, until = Infinity, types }: any) =>
      this.log.filter(
        ({ seq, type }) => seq > after && seq <= until && (!types || types.includes(type)),
      )
    const store: any = {
      read,
      pages: async function* (session, options) {
        yield await read(session, options)
      },
      ask: async (_about, method, decision) =>
        method === GetHeads ? { u: this.log.length } : this.commit(decision),
    }
    this.histories = new Histories(store)
    const root = new Context()
    budget.apply(root)
    results.apply(root)
    compaction.apply(root, compaction.Config.parse({}))
    root.on('agent/request-error', ({ attempt }) => ({ kind: attempt < 3 ? 'retry' : 'fail' }))
    const callQueued = (_queue, _method, call) => ({
      result: this.answer(call).catch((fault) => Promise.reject(this.faults.push(fault))),
      abort() {},
    })
    this.services = {
      store,
      log: {
        warn: (_, message) => this.faults.push(message),
        error: ({ err }) => this.faults.push(err),
      },
      bus: { queues: {}, replicas: () => new Set(), callQueued },
      catalog: { toolsOf: async () => catalog },
      hooks: new Hooks(root, undefined as any),
      models: {
        prepareCall: async ({ params, system, tools }) => ({ route, params, system, tools }),
      },
      prompt: { assemble: async () => 'Be good.' },
    }
  }

  get checkpoint(): number {
    return this.log.findLast(({ type }) => type === 'compaction/applied')?.seq ?? 0
  }

  get wake() {
    const ended = this.log.findLast(({ type }) => type === 'turn/end')?.seq
    const checksum = addToChecksum(0, this.log)
    return {
      session: info,
      head: this.log.length,
      checkpoint: this.checkpoint,
      ended,
      checksum,
      events: [],
    }
  }

  /** The hold of a loop that has never seen the session. */
  takeUp() {
    return new Hold(this.wake, { agent }, this.services)
  }

  /** Returns the time of the commit. */
  append(...drafts) {
    const stored = drafts.map(({ type, data }) => ({
      type,
      data: CORE_EVENTS[type]?.parse(JSON.parse(JSON.stringify(data))) ?? data,
    }))
    const time = new Date().toISOString()
    this.log.push(...stamp(stored, 's', this.log.length, time))
    return time
  }

  input(type: string, data = {}) {
    this.append({ type, data })
    if (this.random.below(4) > 0)
      this.hold?.receive({ head: this.log.length, events: this.log.slice(-1) })
  }

  send(mode: string) {
    const id = `m${this.log.length}`
    this.input('inbox/added', {
      id,
      mode,
      content: this.random.text(30_000),
      run: mode === 'followup' ? id : undefined,
    })
  }

  disturb() {
    if (this.random.below(5) > 0 || this.disturbances-- <= 0) return
    this.random.pick<() => unknown>(
      () => this.send(this.random.pick('steer', 'inject')),
      () => this.send('followup'),
      () => this.input('cancel/requested'),
      () => this.input('compaction/requested'),
      () => this.input('plugin/noted'),
      () => this.histories.forget('u'),
      () => (this.crashed = true),
    )()
  }

  commit({ basedOn, checksum, events }) {
    this.disturb()
    if (this.crashed) return { status: 'superseded' }
    if (basedOn !== this.log.length)
      return { status: 'conflict', head: this.log.length, missed: this.log.slice(basedOn) }
    expect(checksum).toBe(this.wake.checksum)
    const time = this.append(...events)
    setImmediate(() => this.work())
    return { status: 'committed', time }
  }

  work() {
    const queued =
      fold(this.log).turn?.step?.reply?.calls.filter(({ status }) => status === 'queued') ?? []
    if (queued.length === 0) return
    this.disturb()
    this.input('tool/result', {
      callId: this.random.pick(...queued).callId,
      isError: false,
      content: this.random.text(20_000),
    })
    this.hold?.receive({ head: this.log.length, events: [] })
    setImmediate(() => this.work())
  }

  async answer(call) {
    const { below, pick, text } = this.random
    const request = await this.histories.request(call)
    const { messages } = request
    expect(request).toEqual(projectRequest(this.log.slice(0, call.at)))
    expectPaired(messages)
    const inputTokens = messages.reduce((sum, message) => sum + messageTokens(message), 0)
    expect(inputTokens).toBeLessThan(WINDOW * 0.9)
    if (!call.purpose) {
      const { checkpoint, messages: before } = this.previous
      if (checkpoint === call.checkpoint) expect(messages.slice(0, before.length)).toEqual(before)
      this.previous = { checkpoint: call.checkpoint, messages }
    }
    this.disturb()
    const usage = { inputTokens, outputTokens: 1 }
    const toolCalls = Array.from({ length: call.purpose ? 0 : pick(0, 1, 1, 2, 6) }, () => ({
      name: pick('t', 't', 'nope'),
      arguments: JSON.stringify({ a: text(9000) }),
    }))
    const failure = {
      code: pick('PROVIDER_ERROR', 'CONTEXT_OVERFLOW'),
      message: 'no',
      retryable: false,
    }
    return {
      gateway: 'g',
      reply: {
        text: text(9000),
        toolCalls,
        usage,
        ...(below(8) === 0 ? { failure } : { finish: 'stop' }),
      },
    }
  }

  async run(turns = 3) {
    for (let rounds = 0; rounds < turns || this.crashed; rounds++) {
      if (!this.crashed) this.send('followup')
      this.crashed = false
      expect(fold(await this.takeUp().take())).toEqual(fold(this.log))
      expect(await this.takeUp().state()).toEqual(fold(this.log))
      this.hold = this.takeUp()
      await new Driver(this.hold, new TurnHooks(this.hold, this.services)).run()
    }
  }
}
