import { actorOf } from '@drover/contracts/actor'
import type { EventData, EventDraft } from '@drover/contracts/events'
import { parseJson } from '@drover/contracts/json'
import { MB } from '@drover/contracts/limits'
import type { SessionInfo, SessionRef } from '@drover/contracts/sessions'
import { type Context, derivedId } from '@drover/plugin'
import { infoOf, noSuchSession, readEvents, workspaceAt } from '@drover/plugin/store'
import { memoryBytes } from '@drover/session/size'
import { workspaceKeyOf } from '@drover/session/workspace-key'
import { whyUnrecorded } from '@drover/workspace/unrecorded'
import { LRUCache } from 'lru-cache'
import { type Answer, answersOf, type RecordedFiles } from './match.ts'
import { type Db, playerOf, type Settings, type TurnRef } from './tables.ts'
import { RESULT_BYTES, Turn } from './turn.ts'

/** One recorded turn, ready to be played. */
export interface Recording {
  source: SessionInfo
  settings: Settings
  turn: Turn
  /** What came into the turn from outside, by the step that took it, in order. */
  inputs: Map<number, EventDraft[]>
  answers: Map<string, Answer[]>
  files: RecordedFiles | undefined
}

type Message = EventData<'inbox/added'>

/** Reads the first turn that ends in a range of a log. */
export async function readTurn(
  persistence: Context['persistence'],
  session: SessionRef,
  range: { after: number; until?: number },
): Promise<Turn> {
  const turn = new Turn()
  for await (const event of readEvents(persistence, session, range)) {
    turn.apply(event)
    if (event.type === 'turn/end') break
  }
  return turn
}

/** Loads recorded turns. A log never changes, so any replica may cache them. */
export class Recordings {
  readonly #db: Db
  readonly #persistence: Context['persistence']
  readonly #workspaces: Context['workspaceStore']
  readonly #cache = new LRUCache<string, Recording>({
    maxSize: 32 * MB,
    sizeCalculation: ({ source, turn, inputs, files }) =>
      memoryBytes([source, turn.report, [...inputs.values()], files]) +
      512 * turn.calls.size +
      RESULT_BYTES,
    ttl: 60_000,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  })

  constructor({ persistence, workspaceStore }: Context, db: Db) {
    this.#db = db
    this.#persistence = persistence
    this.#workspaces = workspaceStore
  }

  /** Throws SESSION_NOT_FOUND if the recorded session has been erased. */
  async get(ref: TurnRef): Promise<Recording> {
    const recording = this.#cache.get(playerOf(ref)) ?? (await this.#load(ref))
    this.#cache.set(playerOf(ref), recording)
    return recording
  }

  forget(ref: TurnRef): void {
    this.#cache.delete(playerOf(ref))
  }

  async #load(ref: TurnRef): Promise<Recording> {
    const row = await this.#db
      .selectFrom('rerun_turns as t')
      .innerJoin('reruns as r', (on) =>
        on.onRef('r.tenant', '=', 't.tenant').onRef('r.id', '=', 't.rerun'),
      )
      .innerJoin('sessions as s', 's.uid', 't.session')
      .selectAll('s')
      .select(['first', 'last', 'imported', 'settings'])
      .where((where) => where.and({ 't.tenant': ref.tenant, rerun: ref.id, turn: ref.turn }))
      .executeTakeFirst()
    if (!row) throw noSuchSession({ id: playerOf(ref) })
    const [source, settings] = [infoOf(row), parseJson<Settings>(row.settings)]
    const range = { after: row.first - 1, until: row.last }
    const turn = await readTurn(this.#persistence, source, range)
    const [messages, files] = await Promise.all([
      this.#messagesOf(source, turn),
      row.imported ? undefined : this.#filesOf(source, turn),
    ])

    const inputs = new Map<number, EventDraft[]>()
    const add = (step: number, event: EventDraft) =>
      inputs.set(step, [...(inputs.get(step) ?? []), event])
    for (const [id, step] of turn.taken) {
      const message = messages.get(id)
      if (!message) continue
      // A file cannot say who is calling, since hooks act on that.
      const sender = row.imported && { ...actorOf(settings.actor), others: undefined }
      const run = message.run && derivedId(`${playerOf(ref)} ${message.run}`)
      add(step, {
        type: 'inbox/added',
        data: { ...message, ...sender, run, traceparent: undefined },
      })
    }
    for (const step of turn.compacted) add(step, { type: 'compaction/requested', data: {} })
    const answers = answersOf(turn.calls.values(), files?.changes)
    return { source, settings, turn, inputs, answers, files }
  }

  /** The turn's messages as they were sent, before any hook. Some may have waited for many turns. */
  async #messagesOf(source: SessionRef, { taken, end }: Turn): Promise<Map<string, Message>> {
    const messages = new Map<string, Message>()
    if (taken.size === 0) return messages
    for await (const { data } of readEvents(this.#persistence, source, {
      until: end.seq,
      types: ['inbox/added'],
      newestFirst: true,
      pageSize: taken.size + 8,
    })) {
      if (taken.has(data.id)) messages.set(data.id, data)
      if (messages.size === taken.size) break
    }
    return messages
  }

  async #filesOf(source: SessionInfo, { start, end }: Turn): Promise<RecordedFiles | undefined> {
    const key = workspaceKeyOf(source)
    // Opening the workspace brings in its files, if a plugin keeps them elsewhere.
    const exists = await this.#workspaces.get({ tenant: source.tenant, key })
    const state = exists && (await workspaceAt(this.#db, source, start))
    if (!state) return { trees: [null], changes: [], prepared: false }
    const rows = await this.#db
      .selectFrom('workspace_history')
      .select(['session', 'seq', 'time', 'after', 'cause'])
      .where('workspace', '=', key)
      .where('id', '>', state.last)
      .where('id', '<=', (await workspaceAt(this.#db, source, end))?.last ?? state.last)
      .orderBy('id')
      .execute()
    const changes = rows.map(({ session, seq, time, ...change }) => ({
      ...change,
      seq: session === source.uid ? seq : null,
      time: time.toISOString(),
    }))
    const trees = [state.tree, ...changes.map(({ after }) => after)]
    if (trees.some(whyUnrecorded)) return undefined
    return { trees, changes, prepared: state.prepared || source.workspace.kind === 'host' }
  }
}
