import { type RawBuilder, sql } from 'kysely'

/** The largest seq that the tables can hold. */
export const LAST_SEQ = 2 ** 31 - 1

export interface LogSelection {
  after?: number
  until?: number
  types?: readonly string[]
  newestFirst?: boolean
  /** Leaves out the events that a fork inherits. */
  own?: boolean
}

/**
 * Selects the ranges that make up part of a session's log, in order. A range is the events with
 * `after < seq <= until` that are stored under the session `source`. An erased session has no
 * ranges, so its events cannot be read while they wait to be deleted.
 */
export function rangesOf(
  uid: string,
  { after = 0, until = LAST_SEQ, newestFirst, own }: LogSelection = {},
): RawBuilder<unknown> {
  return sql`
    select coalesce(r.source, s.uid) as source, greatest(r.after, ${after}) as after, least(r.until, ${until}) as until
    from sessions s left join log_ranges r
      on r.session = s.uid and r.until > ${after} and r.after < ${until} and ${sql.lit(!own)}
    where s.uid = ${uid} order by r.until ${newestFirst ? sql`desc` : sql``}`
}

/**
 * Selects the first `limit` matching events of a session's log, in order. The inner limit forces a
 * nested loop, which reads range after range and stops once it has enough. An outer `order by`
 * could make it read every range.
 */
export function eventsOf(uid: string, selection: LogSelection, limit: number): RawBuilder<unknown> {
  const { types, newestFirst } = selection
  return sql`
    select e.* from (${rangesOf(uid, selection)}) part, lateral (
      select seq, type, time, data from events
      where session = part.source and seq > part.after and seq <= part.until ${types ? sql`and type = any(${types})` : sql``}
      order by seq ${newestFirst ? sql`desc` : sql``} limit ${limit}) e
    limit ${limit}`
}
