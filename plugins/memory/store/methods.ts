import { DeleteMemory, GetMemory, ListMemories, UseMemory } from '@drover/contracts/memories'
import { restrictionOf } from '@drover/contracts/owners'
import { type Caller, type Context, DroverError, z } from '@drover/plugin'
import { paginate, sql } from '@drover/plugin/store'
import { termsWanted } from '@drover/session/terms'
import { Notebook } from './notebook.ts'
import { COLUMNS, MIGRATIONS, memoryOf, type Tables } from './tables.ts'

export const inject = ['database', 'persistence', 'rpc']

export const Config = z.strictObject({
  maxNotes: z
    .int()
    .positive()
    .default(1000)
    .describe('The most notes that one end user, one agent or one tenant can have'),
})

/** The columns that a note must have for the caller to see it. */
function visibleTo(caller: Caller) {
  return { tenant: caller.tenant, owner: restrictionOf(caller) }
}

function noSuchMemory(id: string): DroverError {
  return new DroverError('NOT_FOUND', `there is no memory "${id}"`)
}

/** Keeps the notes, for the `memory` tool and for `/v1/memories`. */
export async function apply(ctx: Context, { maxNotes }: z.infer<typeof Config>): Promise<void> {
  const { rpc, persistence } = ctx
  const db = await ctx.database.migrate<Tables>('memories', MIGRATIONS)
  const select = (caller: Caller) =>
    db
      .selectFrom('memories')
      .select(COLUMNS)
      .where((row) => row.and(visibleTo(caller)))

  rpc.serve(UseMemory, async ({ session, callId, scope, action }) => {
    const record = await persistence.load(session.uid)
    const call = record?.ledger.calls.find(({ id }) => id === callId)
    if (!record || !call) throw new DroverError('CONFLICT', `the call ${callId} has ended`)
    const notebook = new Notebook(db, record.info, scope)
    switch (action.action) {
      case 'search':
        return notebook.search(action.query)
      case 'list':
        return notebook.list(action.offset)
      case 'read':
        return notebook.read(action.name)
      case 'write':
        return notebook.write(call.seq, action.name, action.text, maxNotes)
      case 'delete':
        return notebook.delete(call.seq, action.name)
    }
  })

  rpc.serve(ListMemories, async ({ caller, query: { q = '', after, limit, ...filters } }) => {
    const words = termsWanted(q).map((term) => `'${term}'`)
    const matching = select(caller)
      .where((row) => row.and(filters))
      .$if(q.trim() !== '', (notes) =>
        notes.where(sql<boolean>`terms @@ ${words.join('&')}::tsquery`),
      )
    const rows = await (after ? matching.where('id', '<', after) : matching)
      .orderBy('id', 'desc')
      .limit(limit + 1)
      .execute()
    return paginate(rows, limit, { itemOf: memoryOf, cursorOf: ({ id }) => id })
  })

  rpc.serve(GetMemory, async ({ caller, id }) => {
    const row = await select(caller).where('id', '=', id).executeTakeFirst()
    if (!row) throw noSuchMemory(id)
    return memoryOf(row)
  })

  rpc.serve(DeleteMemory, async ({ caller, id }) => {
    const { numDeletedRows } = await db
      .deleteFrom('memories')
      .where((row) => row.and({ ...visibleTo(caller), id }))
      .executeTakeFirstOrThrow()
    if (numDeletedRows === 0n) throw noSuchMemory(id)
  })

  ctx.on('store/erase-owner', ({ tenant, owner }) =>
    db
      .deleteFrom('memories')
      .where((row) => row.and({ tenant, owner }))
      .execute(),
  )
}
