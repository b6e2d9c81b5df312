import type { MemoryScope } from '@drover/contracts/agent'
import type { Note, Recalled } from '@drover/contracts/memories'
import { agentNameOf } from '@drover/contracts/sessions'
import { DroverError, derivedId, type SessionInfo } from '@drover/plugin'
import { noSuchSession, sql } from '@drover/plugin/store'
import { termsIn, termsWanted } from '@drover/session/terms'
import type { Kysely } from 'kysely'
import { v7 as timeOrderedId } from 'uuid'
import type { Tables } from './tables.ts'

const NAMES_LISTED = 100
const MATCHES_SHOWN = 5
/** Bounds the cost of a search. The rest of a longer query is ignored. */
const TERMS_SOUGHT = 100

interface NoteRow {
  name: string
  updated_at: Date
  text?: string
}

function noSuchNote(name: string): DroverError {
  return new DroverError('NOT_FOUND', `There is no note named ${JSON.stringify(name)}.`)
}

function noteOf({ name, updated_at, text }: NoteRow): Note {
  return { name, updatedAt: updated_at.toISOString(), text: text && JSON.parse(text) }
}

/** The notes that a session shares with others: its end user's, its agent's or its tenant's. */
export class Notebook {
  readonly #db: Kysely<Tables>
  readonly #session: SessionInfo
  readonly #scope: MemoryScope
  readonly #id: string

  constructor(db: Kysely<Tables>, session: SessionInfo, scope: MemoryScope) {
    const holder = { user: session.owner, agent: agentNameOf(session), tenant: '' }[scope]
    this.#db = db
    this.#session = session
    this.#scope = scope
    this.#id = derivedId(JSON.stringify([session.tenant, scope, holder]))
  }

  async read(name: string): Promise<Recalled> {
    const row = await this.#notes()
      .select(['name', 'text', 'updated_at'])
      .where('name', '=', name)
      .executeTakeFirst()
    if (!row) throw noSuchNote(name)
    return { notes: [noteOf(row)] }
  }

  async list(offset: number): Promise<Recalled> {
    const rows = await this.#notes()
      .select(['name', 'updated_at'])
      .orderBy('updated_at', 'desc')
      .orderBy('name')
      .offset(offset)
      .limit(NAMES_LISTED)
      .execute()
    return { notes: rows.map(noteOf), total: await this.#count() }
  }

  /** Any word of the query matches. A word counts for more, the fewer notes have it. */
  async search(query: string): Promise<Recalled> {
    const wanted = termsWanted(query)
      .slice(0, TERMS_SOUGHT)
      .map((term) => `'${term}'`)
    // `strip` decompresses a note's terms once, and not once for each word of the query.
    const { rows } = await sql<NoteRow>`
      with hits as (
        select id, 1.0 / count(*) over (partition by word) as weight
        from (select id, strip(terms) as terms from memories where notebook = ${this.#id} offset 0) notes,
          lateral (select word from unnest(${wanted}::tsquery[]) as word where terms @@ word offset 0) words)
      select name, text, updated_at
      from (select id, sum(weight) as score from hits group by id) scores join memories using (id)
      order by score desc, updated_at desc limit ${MATCHES_SHOWN}`.execute(this.#db)
    return { notes: rows.map(noteOf) }
  }

  /** `seq` is that of the tool call. */
  write(seq: number, name: string, text: string, maxNotes: number): Promise<Recalled> {
    const { tenant, owner = null } = this.#session
    const contents = {
      agent: agentNameOf(this.#session),
      owner,
      text: JSON.stringify(text),
      terms: sql<string>`array_to_tsvector(${[...termsIn(`${name} ${text}`)]}::text[])`,
      updated_at: new Date(),
    }
    return this.#changeOnce(seq, async (tx) => {
      const id = timeOrderedId()
      const written = await tx
        .insertInto('memories')
        .values({ id, tenant, notebook: this.#id, scope: this.#scope, name, ...contents })
        .onConflict((on) => on.columns(['notebook', 'name']).doUpdateSet(contents))
        .returning('id')
        .executeTakeFirstOrThrow()
      if (written.id === id && (await this.#count(tx)) > maxNotes)
        throw new DroverError(
          'QUOTA_EXCEEDED',
          `The memory is full: it holds ${maxNotes} notes at most. Delete one, or replace one.`,
        )
    })
  }

  /** `seq` is that of the tool call. */
  delete(seq: number, name: string): Promise<Recalled> {
    return this.#changeOnce(seq, async (tx) => {
      const { numDeletedRows } = await tx
        .deleteFrom('memories')
        .where((row) => row.and({ notebook: this.#id, name }))
        .executeTakeFirstOrThrow()
      if (numDeletedRows === 0n) throw noSuchNote(name)
    })
  }

  /**
   * Commits a change together with its call's seq. So a call that is delivered again cannot undo
   * what another session, or a person, has done since. A session makes one such call at a time.
   */
  async #changeOnce(seq: number, change: (tx: Kysely<Tables>) => Promise<void>): Promise<Recalled> {
    const { tenant, uid } = this.#session
    await this.#db.transaction().execute(async (tx) => {
      // Changes of one notebook take turns, so that they cannot pass its limit together.
      await sql`select pg_advisory_xact_lock(hashtextextended(${this.#id}, 0))`.execute(tx)
      // An erasure waits for this lock, so no note is written after its owner's have been erased.
      const live = await sql`select from sessions where uid = ${uid} for key share`.execute(tx)
      if (live.rows.length === 0) throw noSuchSession(this.#session)
      const isNew = await tx
        .insertInto('memory_changes')
        .values({ tenant, session: uid, seq })
        .onConflict((on) =>
          on.column('session').doUpdateSet({ seq }).where('memory_changes.seq', '<', seq),
        )
        .returning('seq')
        .executeTakeFirst()
      if (isNew) await change(tx)
    })
    return { notes: [] }
  }

  #notes(db = this.#db) {
    return db.selectFrom('memories').where('notebook', '=', this.#id)
  }

  async #count(db = this.#db): Promise<number> {
    const { count } = await this.#notes(db)
      .select(sql<number>`count(*)::int`.as('count'))
      .executeTakeFirstOrThrow()
    return count
  }
}
