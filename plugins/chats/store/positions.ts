import { callKey, parseCallKey } from '@drover/contracts/approvals'
import { FindLastAnswer, LocateCalls, LocateRun } from '@drover/contracts/chats'
import { canSee } from '@drover/contracts/owners'
import {
  type Caller,
  type Context,
  DroverError,
  type SessionInfo,
  type SessionRef,
  textOf,
} from '@drover/plugin'
import { lastEvent, readEvents, runReceiptKey, type SessionRecord } from '@drover/plugin/store'
import { newestRun, waitsOf } from './turns.ts'

export const inject = ['rpc', 'persistence']

const noSuchCall = (id: string | undefined): DroverError =>
  new DroverError('NOT_FOUND', `there is no call "${id?.slice(0, 200)}"`)

/** Finds where in a log the response to a chat protocol's request starts. */
export function apply({ rpc, persistence }: Context): void {
  async function lastAnswer(session: SessionRef, after: number): Promise<number> {
    const types = ['tool/answered', 'approval/decided', 'cancel/requested'] as const
    const query = { types, after, newestFirst: true, pageSize: 1 }
    return (await readEvents(persistence, session, query).next()).value?.seq ?? 0
  }

  /**
   * The calls' sessions, and the calls as the root session knows them: a subagent's call counts as
   * the call that started the subagent.
   */
  async function resolve(caller: Caller, ids: readonly string[]) {
    const records = new Map<string, SessionRecord>()
    const callIds = new Set<string>()
    let root: SessionRecord | undefined
    for (const id of ids) {
      let call = parseCallKey(id)
      for (;;) {
        const record = call && (records.get(call.uid) ?? (await persistence.load(call.uid)))
        if (!call || record?.info.tenant !== caller.tenant || !canSee(caller, record.info))
          throw noSuchCall(id)
        records.set(call.uid, record)
        if (!record.info.parent) {
          root ??= record
          if (root !== record) throw noSuchCall(id)
          callIds.add(call.callId)
          break
        }
        call = record.info.parent
      }
    }
    if (!root) throw noSuchCall('')
    return { root, callIds, waits: [...records.values()].flatMap(waitsOf) }
  }

  async function replyWith(session: SessionInfo, callIds: ReadonlySet<string>) {
    const query = { types: ['assistant/message'] as const, newestFirst: true, pageSize: 2 }
    for await (const reply of readEvents(persistence, session, query))
      if (reply.data.toolCalls.some(({ callId }) => callIds.has(callId))) return reply
    return undefined
  }

  /** Compares with the newest message that had tools or started a run. */
  async function isBriefed(session: SessionInfo, context: string[], tools: string) {
    const query = { types: ['inbox/added'] as const, newestFirst: true, pageSize: 1 }
    for await (const { data } of readEvents(persistence, session, query))
      if (data.tools ?? data.run)
        return (
          JSON.stringify(data.tools ?? []) === tools &&
          context.every((text) => textOf(data.content).includes(text))
        )
    return false
  }

  async function failedAt({ info, ledger }: SessionRecord): Promise<number | undefined> {
    const end =
      ledger.turn || ledger.inbox ? undefined : await lastEvent(persistence, info, 'turn/end')
    return end?.data.reason === 'error' ? end.seq : undefined
  }

  rpc.serve(FindLastAnswer, ({ session, after }) => lastAnswer(session, after))

  rpc.serve(LocateRun, async ({ caller, run }) => {
    const key = runReceiptKey(run)
    const found = await persistence.findReceipt(caller.tenant, key)
    const record = found && (await persistence.load(found.uid))
    if (!record || !canSee(caller, record.info)) return undefined
    const { info } = record
    const after = ((await persistence.findKey(info.uid, key)) ?? 1) - 1
    return { session: info.id, run, after, live: await lastAnswer(info, after) }
  })

  rpc.serve(LocateCalls, async ({ caller, ids, context, tools }) => {
    const { root, callIds, waits } = await resolve(caller, ids)
    const session = root.info
    const [reply, briefed, failed] = await Promise.all([
      replyWith(session, callIds),
      isBriefed(session, context, tools),
      failedAt(root),
    ])
    if (!reply) throw noSuchCall(ids.at(-1))
    const start = await lastEvent(persistence, session, 'turn/start', reply.seq)
    const run = start && (await newestRun(persistence, session, start.seq))
    return {
      session,
      position: {
        session: session.id,
        run: run?.isOpen ? run.run : undefined,
        after: reply.seq - 1,
        live: 0,
        resumed: true,
      },
      calls: reply.data.toolCalls.map(({ callId }) => callKey(session, callId)),
      waits,
      isBriefed: briefed,
      failedAt: failed,
    }
  })
}
