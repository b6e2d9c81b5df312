import {
  type Branch,
  type ChatPosition,
  FindBranch,
  MoveThread,
  type PastTurn,
} from '@drover/contracts/chats'
import { canSee } from '@drover/contracts/owners'
import type { Caller, Context } from '@drover/plugin'
import type { Generated, SessionRecord } from '@drover/plugin/store'
import { keysOf } from '../run-ids.ts'
import { newestRun, pastTurns, waitsOf } from './turns.ts'

export const inject = ['rpc', 'database', 'persistence']

/** A row for each fork that a thread has moved to. */
type ChatTables = {
  chat_branches: { number: Generated<string>; tenant: string; thread: string; session: string }
}

const MIGRATIONS = [
  `create table chat_branches (
    number bigint generated always as identity,
    tenant text not null, thread text not null, session uuid primary key)`,
  'create index on chat_branches (tenant, thread, number)',
]

type Match = Pick<Branch, 'newest' | 'kept' | 'forkAt' | 'hasOthers'>

/** Finds the newest turn that the client has. A fork keeps the turns that came another way. */
async function matchKeys(turns: AsyncIterable<PastTurn>, keys: Set<string>): Promise<Match> {
  const match: Match = { hasOthers: false }
  let isDropping = false
  for await (const turn of turns) {
    match.newest ??= turn
    const key = keysOf(turn.run)?.key
    if (key && !keys.has(key)) {
      // The first event makes the session, so a fork there has no turns.
      Object.assign(match, { forkAt: 1, hasOthers: false })
      isDropping = true
      continue
    }
    if (isDropping) match.forkAt = turn.end
    isDropping = false
    if (key) return { ...match, kept: turn }
    match.hasOthers = true
  }
  return match
}

/** Finds the turn of an earlier response. Every later turn is dropped. */
async function matchPosition(
  turns: AsyncIterable<PastTurn>,
  { run, after, resumed }: ChatPosition,
  openRun: string | undefined,
): Promise<Match> {
  let hasMovedOn = openRun !== undefined
  if (openRun && openRun === run) return { hasOthers: false }
  for await (const turn of turns) {
    if (resumed ? turn.start <= after : turn.run === run)
      return { kept: turn, forkAt: hasMovedOn ? turn.end : undefined, hasOthers: false }
    if (turn.end <= after) break
    hasMovedOn = true
  }
  return { hasOthers: false }
}

/** Keeps track of which session each thread is in, and compares clients' histories with its log. */
export async function apply({ rpc, database, persistence }: Context): Promise<void> {
  const db = await database.migrate<ChatTables>('chats', MIGRATIONS)

  async function load(caller: Caller, id: string): Promise<SessionRecord | undefined> {
    const found = await persistence.find({ tenant: caller.tenant, id })
    return found && canSee(caller, found.info) ? persistence.load(found.info.uid) : undefined
  }

  async function loadThread(caller: Caller, thread: string): Promise<SessionRecord | undefined> {
    const moved = await db
      .selectFrom('chat_branches')
      .select('session')
      .where('tenant', '=', caller.tenant)
      .where('thread', '=', thread)
      .orderBy('number', 'desc')
      .limit(1)
      .executeTakeFirst()
    const fork = moved && (await persistence.load(moved.session))
    return fork && fork.info.owner === caller.owner ? fork : load(caller, thread)
  }

  rpc.serve(FindBranch, async ({ caller, thread, keys, after }) => {
    const record = await (after ? load : loadThread)(caller, thread)
    if (!record) return undefined
    const { info: session, ledger } = record
    const newest =
      ledger.turn || ledger.inbox ? await newestRun(persistence, session, ledger.head) : undefined
    const open = newest?.isOpen ? { run: newest.run, waits: waitsOf(record) } : undefined
    const turns = pastTurns(persistence, session, ledger.head)
    const match = after
      ? await matchPosition(turns, after, open?.run)
      : keys
        ? await matchKeys(turns, new Set(keys))
        : { newest: (await turns.next()).value, hasOthers: false }
    return { session, head: ledger.head, open, ...match }
  })

  rpc.serve(MoveThread, async ({ thread, session: { tenant, uid } }) => {
    await db
      .insertInto('chat_branches')
      .values({ tenant, thread, session: uid })
      .onConflict((conflict) => conflict.doNothing())
      .execute()
  })
}
