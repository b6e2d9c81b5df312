import { APPROVAL } from '@drover/contracts/approvals'
import {
  CountInbox,
  GetInboxItem,
  type InboxCount,
  ListDecisions,
  ListInbox,
} from '@drover/contracts/inbox'
import { QUESTION } from '@drover/contracts/questions'
import type { Context } from '@drover/plugin'
import { sql } from '@drover/plugin/store'
import { listParked, readableBy } from '../positions.ts'
import { listDecisions } from './decisions.ts'
import { entryOf } from './entry.ts'
import { readItem } from './item.ts'

export const inject = ['rpc', 'database', 'persistence']

/** Serves what a person who reviews calls needs: a list, a count, each in full, and the record. */
export function apply(ctx: Context): void {
  const { rpc, database, persistence } = ctx

  rpc.serve(ListInbox, ({ query, ...reader }) =>
    listParked(ctx, reader, { ...query, kinds: [APPROVAL, QUESTION] }, entryOf),
  )

  rpc.serve(CountInbox, async (reader) => {
    const { rows } = await sql<InboxCount>`
      select count(*) filter (where kind = ${APPROVAL})::int as approvals,
        count(*) filter (where kind = ${QUESTION})::int as questions
      from sessions, jsonb_array_elements_text(awaits) as kind
      where awaits is not null and ${readableBy(reader)}`.execute(database.db)
    return rows[0] as InboxCount
  })

  rpc.serve(GetInboxItem, ({ caller, id }) => readItem(persistence, caller, id))

  rpc.serve(ListDecisions, ({ query, ...reader }) => listDecisions(database, reader, query))
}
