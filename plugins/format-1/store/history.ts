/** Turns the marks of format 1 into rows of `workspace_history`. */
import type { OldMark, OldWorkspace } from '@drover/contracts/format-1'
import type { TreeId, WorkspaceState } from '@drover/contracts/workspaces'
import { type Persistence, readEvents, type Tables } from '@drover/plugin/store'

/** The columns that differ between the rows of one workspace. */
export type Change = Omit<
  Tables['workspace_history'],
  'id' | 'tenant' | 'workspace' | 'family' | 'draft'
>

/** The turn whose start a mark shows, or null if it shows the end of one. */
const turnOf = ({ moment }: OldMark): number | null => (moment % 2 === 1 ? (moment + 1) / 2 : null)

/** The seq of each moment of a session's turns. Undefined if the session has been erased. */
async function seqsOf(persistence: Persistence, uid: string) {
  const session = (await persistence.load(uid))?.info
  if (!session) return undefined
  const seqs = new Map<number, number>()
  const types = ['turn/start', 'turn/end'] as const
  for await (const { type, seq, data } of readEvents(persistence, session, { types }))
    seqs.set(2 * data.turn - (type === 'turn/start' ? 1 : 0), seq)
  return seqs
}

/**
 * A mark holds the files before a change, so each becomes a row that changes nothing. A turn's
 * changes end at the session's next mark or, if there is none, at the present files.
 */
export async function historyOf(
  persistence: Persistence,
  { marks, tree, prepared }: OldWorkspace,
): Promise<Change[]> {
  const present = { tree, prepared, time: Math.max(Date.now(), 1 + (marks.at(-1)?.time ?? 0)) }
  const [ends, starts]: [Change[], Change[]] = [[], []]
  for (const [session, own] of Map.groupBy(marks, ({ session }) => session)) {
    const seqs = await seqsOf(persistence, session)
    for (const [index, mark] of own.entries()) {
      const seq = seqs?.get(mark.moment)
      if (seq === undefined) continue
      const turn = turnOf(mark)
      const rowOf = ({ tree, prepared, time }: Omit<OldMark, 'session' | 'moment'>): Change => {
        const cause = turn ? 'call' : 'upload'
        return {
          session,
          seq,
          turn,
          cause,
          before: tree,
          after: tree,
          prepared,
          time: new Date(time),
        }
      }
      starts.push(rowOf(mark))
      if (turn) ends.push(rowOf(own[index + 1] ?? present))
    }
  }
  // At the same time, a turn ends before the next starts. Marks of one session never share a time.
  const rows = [...ends, ...starts].sort((a, b) => +a.time - +b.time)
  return [...rows, unowned(tree, tree, prepared)]
}

/** The rows for what an old process has written since the folder held the tree `earlier`. */
export async function lateHistoryOf(
  persistence: Persistence,
  { tree, merged, marks }: OldWorkspace,
  earlier: TreeId,
  current: WorkspaceState,
): Promise<Change[]> {
  if (tree === earlier) return []
  const { prepared } = current
  if (current.tree !== earlier)
    return [unowned(current.tree, tree, prepared), unowned(tree, merged, prepared)]
  // Nothing else has changed the workspace, so the write is of the turn that was marked last.
  const last = marks.at(-1)
  const turn = last && turnOf(last)
  const seq = last && turn && (await seqsOf(persistence, last.session))?.get(last.moment)
  const change = unowned(earlier, tree, prepared)
  return [
    seq ? { ...change, session: last.session, seq, turn, cause: 'call' } : change,
    unowned(tree, tree, prepared),
  ]
}

/**
 * A row that belongs to no session, so no erasure removes it. That keeps the tree of a reading for
 * the next one, which merges from it.
 */
function unowned(before: TreeId, after: TreeId, prepared: boolean): Change {
  const time = new Date()
  return { session: null, seq: 0, turn: null, cause: 'upload', before, after, prepared, time }
}
