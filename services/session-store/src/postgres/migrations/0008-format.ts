import { type Kysely, sql } from 'kysely'

/**
 * Shuts out every store of an older format that is still running, for reads as well as writes.
 *
 * Each table gets an index whose predicate calls `refuse_formats_before`. PostgreSQL evaluates an immutable predicate
 * when a connection first uses the table, and caches the result for that connection. So an older store gets the error
 * from every statement, and for anyone else the index is empty and costs nothing. A trigger would not stop reads, and
 * row security does not bind a superuser.
 *
 * Behind a pooler, an older store may get a connection on which a newer one has already passed. So each table also gets
 * statistics on the same expression, which the planner evaluates anew for every statement that reads the table.
 *
 * `events` has no such index, because building one would read the whole table. It is only reached through `sessions`.
 */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create function refuse_formats_before(oldest integer) returns boolean language plpgsql immutable as $$
      declare
        theirs integer := nullif(current_setting('drover.format', true), '');
      begin
        -- A store of format 1 declares no format, and is known by the two settings that it turns off. Other clients pass.
        if theirs is null and current_setting('enable_bitmapscan') = 'off' then
          select 1 into theirs from pg_settings
          where name in ('enable_bitmapscan', 'jit') and setting = 'off' and source = 'session' having count(*) = 2;
        end if;
        if theirs < oldest then
          -- Stores take this code for an outage, so their callers try again and no request is rejected.
          raise cannot_connect_now using message = format(
            'a newer version of Drover has upgraded this database to format %s, and this process has format %s. Replace it with the newer version',
            oldest, theirs);
        end if;
        return false;
      end $$;

    do $$
      declare name text;
      begin
        foreach name in array array[
          'sessions', 'receipts', 'jobs', 'blobs', 'catalogs', 'event_stream', 'feeds', 'feed_cursors', 'feed_news', 'usage', 'api_keys'
        ] loop
          execute format('create index %I on %I ((0)) where refuse_formats_before(2)', name || '_format', name);
          execute format('create statistics %I on (refuse_formats_before(2)) from %I', name || '_format', name);
        end loop;
      end $$;
  `.execute(db)
}
